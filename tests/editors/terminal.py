"""Runs an editor on a real terminal, in a tmux server of its own, and reads its screen."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from tests.editors.tools import require

EDITORS = Path(__file__).parents[2] / "editors"
SERVER = Path(sys.executable).parent / "casefile-lsp"
PATIENCE_SECONDS = 60


def eventually(probe, describe):
    """The first truthy answer of `probe`. `describe` says what was seen instead."""
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (answer := probe()):
        if time.monotonic() > deadline:
            raise AssertionError(describe())
        time.sleep(0.03)
    return answer


def editor_environment(home):
    """Our server on PATH, and none of the user's editor configuration."""
    home.mkdir(exist_ok=True)
    return {
        "HOME": str(home),
        "PATH": os.pathsep.join([str(SERVER.parent), os.defpath]),
        "LC_ALL": "C.UTF-8",
        "COLORTERM": "truecolor",
    }


class Terminal:
    def __init__(self, command, cwd, env, columns=100, rows=30):
        tmux = require("tmux")
        # A socket's path may be only about 100 bytes long, which pytest's folders can exceed.
        self._folder = tempfile.TemporaryDirectory(prefix="casefile-tmux-")
        self._client = [tmux, "-u", "-f", os.devnull, "-S", Path(self._folder.name, "socket")]
        self._env = env
        self._tmux(
            *("set", "-s", "escape-time", "0", ";"),
            *("set", "-g", "remain-on-exit", "on", ";"),
            *("set", "-g", "status", "off", ";"),
            *("new-session", "-d", "-x", str(columns), "-y", str(rows), "-c", cwd, "env", *command),
        )

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._tmux("kill-server")
        self._folder.cleanup()

    def _tmux(self, *words):
        command = [*self._client, *words]
        return subprocess.check_output(command, env=self._env, encoding="utf-8")

    def press(self, *keys):
        self._tmux("send-keys", *keys)

    def enter(self, text):
        self._tmux("send-keys", "-l", text)
        self.press("Enter")

    def screen(self, colours=False):
        return self._tmux("capture-pane", "-p", *(["-e", "-N"] if colours else []))

    def wait_for(self, *texts, without=()):
        """The screen, once it shows all of `texts` and none of `without`."""

        def probe():
            screen = self.screen()
            shown = all(text in screen for text in texts)
            return shown and not any(text in screen for text in without) and screen

        return eventually(probe, lambda: f"wanted {texts} without {without} on:\n{self.screen()}")
