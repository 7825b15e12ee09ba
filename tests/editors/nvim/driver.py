"""Drives a real headless Neovim that has only the plugin on its runtime path."""

import json
import select
import subprocess
from pathlib import Path

from tests.editors.terminal import EDITORS, PATIENCE_SECONDS, eventually

PLUGIN = EDITORS / "nvim"
BRIDGE = Path(__file__).with_name("bridge.lua")

_VIRTUAL_LINES = """
local namespace = vim.api.nvim_create_namespace(...)
local lines = {}
for _, mark in ipairs(vim.api.nvim_buf_get_extmarks(0, namespace, 0, -1, { details = true })) do
  for _, chunks in ipairs(mark[4].virt_lines) do
    local text = vim.iter(chunks):map(function(chunk) return chunk[1] end):join("")
    table.insert(lines, { mark[2] + 1, text })
  end
end
return lines
"""


def command_line(program, *arguments):
    plugin = f"lua vim.opt.runtimepath:prepend([[{PLUGIN}]])"
    return [program, "--clean", "-n", "--cmd", plugin, *arguments]


class Neovim:
    def __init__(self, program, cwd, env):
        self._process = subprocess.Popen(
            command_line(program, "--headless", "-S", BRIDGE),
            cwd=cwd,
            env=env,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            encoding="utf-8",
        )

    def close(self):
        try:
            self._process.communicate(timeout=PATIENCE_SECONDS)
        finally:
            self._process.kill()

    def lua(self, code, *arguments):
        request = json.dumps({"code": code, "arguments": arguments})
        print(request, file=self._process.stdin, flush=True)
        answered, _, _ = select.select([self._process.stdout], [], [], PATIENCE_SECONDS)
        assert answered, f"Neovim did not answer {code}"
        answer = json.loads(self._process.stdout.readline())
        assert answer["ok"], answer["value"]
        return answer.get("value")

    def get(self, expression):
        return self.lua(f"return {expression}")

    def command(self, line):
        self.lua("vim.cmd(...)", line)

    def keys(self, keys):
        self.lua("vim.api.nvim_feedkeys(vim.keycode(...), 'mx', false)", keys)

    def configure(self, **options):
        self.lua("vim.g.casefile = ...", options)

    def until(self, probe, expected):
        eventually(
            lambda: probe() == expected,
            lambda: f"wanted {expected!r}, saw {probe()!r} after {self.messages()}",
        )

    def until_in(self, probe, part):
        eventually(
            lambda: part in probe(),
            lambda: f"wanted {part!r}, saw {probe()!r} after {self.messages()}",
        )

    def open(self, path):
        self.lua("vim.cmd.edit(vim.fn.fnameescape(...))", str(path))
        self.until(self.clients, ["casefile"])

    def casefile(self, arguments, says):
        """Runs :Casefile, and waits for the message that ends it."""
        self.lua("_G.notifications = {}")
        self.command(f"Casefile {arguments}")
        self.until_in(self.messages, f"casefile: {says}")

    def clients(self):
        clients = "vim.lsp.get_clients({ bufnr = 0 })"
        return self.get(f"vim.tbl_map(function(client) return client.name end, {clients})")

    def messages(self):
        return self.get("_G.notifications")

    def text(self):
        return "\n".join(self.get("vim.api.nvim_buf_get_lines(0, 0, -1, true)")) + "\n"

    def diagnostics(self):
        return sorted(
            (each["lnum"] + 1, each["code"]) for each in self.get("vim.diagnostic.get(0)")
        )

    def lens(self):
        return "".join(text for _, text in self.lua(_VIRTUAL_LINES, "casefile.lenses"))

    def virtual_lines(self):
        return [tuple(line) for line in self.lua(_VIRTUAL_LINES, "casefile.virtual_lines")]

    def quickfix(self):
        """The file's name and line for each row; a row that is no longer a failure has line 0."""
        rows = self.get("vim.fn.getqflist()")
        return [(Path(self.get(f"vim.fn.bufname({r['bufnr']})")).name, r["lnum"]) for r in rows]

    def status(self):
        return self.get("require('casefile').status()")
