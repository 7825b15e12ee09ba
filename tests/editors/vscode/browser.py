"""One Chromium, on a network that it shares with each code-server."""

import os
import shlex
import subprocess
from contextlib import contextmanager
from typing import NamedTuple

from playwright.sync_api import Browser, sync_playwright

from tests.editors.tools import require

OFFLINE = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]


class Desktop(NamedTuple):
    browser: Browser
    on_network: list[str]
    """Goes before a command that the browser must be able to reach."""


@contextmanager
def private_network():
    """Loopback only, since Chromium probes for a route whatever its flags. Only root can."""
    if os.geteuid() != 0:
        yield []
        return
    hold = ["unshare", "-n", "sh", "-c", "ip link set lo up && echo up && exec cat"]
    with subprocess.Popen(hold, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as holder:
        assert holder.stdout.readline() == b"up\n", "no network namespace could be made"
        yield [str(require("nsenter")), f"--net=/proc/{holder.pid}/ns/net"]


@contextmanager
def open_desktop(folder):
    chromium = require("chromium")
    with private_network() as on_network, sync_playwright() as playwright:
        launcher = folder / "chromium"
        launcher.write_text(f'#!/bin/sh\nexec {shlex.join([*on_network, str(chromium)])} "$@"\n')
        launcher.chmod(0o755)
        browser = playwright.chromium.launch(executable_path=launcher, args=OFFLINE)
        try:
            yield Desktop(browser, on_network)
        finally:
            browser.close()
