"""Starts VS Code, as code-server, with the extension installed in a profile of its own."""

import json
import os
import re
import shlex
import subprocess
import sys
from contextlib import contextmanager, suppress
from pathlib import Path
from urllib.parse import urlencode, urlsplit

import psutil

from tests.editors.tools import require
from tests.editors.vscode.window import Window, eventually, write_files

SETTINGS = {
    "chat.disableAIFeatures": True,
    "editor.lightbulb.enabled": "off",
    "editor.minimap.enabled": False,
    "extensions.autoCheckUpdates": False,
    "extensions.ignoreRecommendations": True,
    "files.autoSave": "off",
    "json.schemaDownload.enable": False,
    "security.workspace.trust.startupPrompt": "never",
    "telemetry.telemetryLevel": "off",
    "workbench.colorTheme": "Dark Modern",
    "workbench.secondarySideBar.defaultVisibility": "hidden",
    "workbench.startupEditor": "none",
}
VIEWPORT = {"width": 1300, "height": 850}
SERVER = Path(sys.executable).with_name("casefile-lsp")
SYSTEM_PATH = os.defpath.split(os.pathsep)


@contextmanager
def open_vscode(
    desktop, vsix, home, workspace, *, path, env=(), settings=(), trusted=True, opening=None
):
    """`path` lists the folders of PATH. `workspace` is a folder or a `.code-workspace` file."""
    program = require("code-server")
    profile = {
        "data/User/settings.json": json.dumps(SETTINGS | dict(settings)),
        # Extensions get their PATH from a login shell.
        ".profile": f"export PATH={shlex.quote(os.pathsep.join(map(str, path)))}\n",
    }
    write_files(home, profile)
    env = {
        "HOME": str(home),
        "PATH": f"{program.parent}{os.pathsep}{os.defpath}",
        "SHELL": "/bin/sh",
        "EXTENSIONS_GALLERY": "{}",
        **dict(env),
    }
    command = [
        *desktop.on_network,
        program,
        f"--user-data-dir={home / 'data'}",
        f"--extensions-dir={home / 'extensions'}",
        "--disable-telemetry",
        "--disable-update-check",
    ]
    subprocess.run([*command, "--install-extension", vsix], env=env, check=True)
    command += [
        "--bind-addr=127.0.0.1:0",
        "--auth=none",
        "--disable-getting-started-override",
        "--disable-proxy",
        "--ignore-last-opened",
        *["--disable-workspace-trust"] * trusted,
    ]
    with (
        _serving(command, env, home / "code-server.log") as address,
        desktop.browser.new_context(viewport=VIEWPORT) as context,
    ):
        page = context.new_page()
        query = {"folder" if workspace.is_dir() else "workspace": workspace}
        if opening:
            file = f"vscode-remote://{urlsplit(address).netloc}{opening}"
            query["payload"] = json.dumps([["openFile", file]])
        window = Window(page, home, workspace if workspace.is_dir() else workspace.parent)
        page.goto(f"{address}?{urlencode(query)}")
        window.status.wait_for()
        yield window


@contextmanager
def _serving(command, env, log):
    with log.open("w") as output:
        server = psutil.Popen(command, env=env, stdout=output, stderr=subprocess.STDOUT)
    try:
        yield eventually(lambda: re.search(r"listening on (http://\S+)", log.read_text()))[1]
    finally:
        started = [server, *server.children(recursive=True)]
        for process in started:
            with suppress(psutil.NoSuchProcess):
                process.kill()
        server.wait()
