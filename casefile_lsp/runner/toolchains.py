"""Keeps version managers working, in the project's version, although HOME and the directory differ.

Their shims would look for both, so the choice is made here, once. nvm needs nothing, as it puts
real programs on PATH.
"""

import os
import re
import subprocess
from contextlib import suppress

from casefile_lsp.folders import upwards

_SHIM_MANAGERS = {"pyenv": "python", "rbenv": "ruby", "nodenv": "node"}


def for_project(root: str, path: list[str]) -> tuple[list[str], dict[str, str]]:
    """PATH with real programs ahead of their shims, and the variables that managers need."""
    resolved: list[str] = []
    env: dict[str, str] = {}
    for entry in path:
        data, name = os.path.split(os.path.normpath(entry))
        if name == "shims":
            if manager := next((m for m in _SHIM_MANAGERS if _belongs_to(m, data, "ROOT")), None):
                resolved += _version_bins(manager, data, root, env)
            elif _belongs_to("asdf", data, "DATA_DIR"):
                env |= _asdf(data, root)
            elif _belongs_to("mise", data, "DATA_DIR"):
                resolved += _mise_bins(root)
        elif "RUSTUP_HOME" not in env and os.path.exists(os.path.join(entry, "rustup")):
            env |= _rustup(root)
        resolved.append(entry)
    return resolved, env


def _belongs_to(manager: str, data: str, variable: str) -> bool:
    configured = os.environ.get(f"{manager.upper()}_{variable}", "")
    return os.path.basename(data).lstrip(".") == manager or data == os.path.normpath(configured)


def _read(*parts: str) -> str:
    with suppress(OSError), open(os.path.join(*parts), encoding="utf-8", errors="replace") as file:
        return file.read()
    return ""


def _lines(text: str) -> list[list[str]]:
    return [words for line in text.splitlines() if (words := line.partition("#")[0].split())]


def _version_bins(manager: str, data: str, root: str, env: dict[str, str]) -> list[str]:
    variable = f"{manager.upper()}_VERSION"
    files = (_read(folder, f".{_SHIM_MANAGERS[manager]}-version") for folder in upwards(root))
    chosen = os.environ.get(variable, "").replace(":", "\n") or next(filter(None, files), "")
    versions = [words[0] for words in _lines(chosen or _read(data, "version"))]
    installed: list[str] = []
    with suppress(OSError):
        installed = os.listdir(os.path.join(data, "versions"))
    found = [_newest(version, installed) for version in versions]
    if not all(found):
        # `system`, or not installed: the shim knows what to do or say.
        env[variable] = ":".join(versions)
        return []
    return [os.path.join(data, "versions", version, "bin") for version in found]


def _newest(prefix: str, installed: list[str]) -> str:
    if prefix in installed:
        return prefix
    matching = [name for name in installed if re.fullmatch(re.escape(prefix) + r"(\.\d+)+", name)]
    return max(matching, key=lambda name: list(map(int, re.findall(r"\d+", name))), default="")


def _asdf(data: str, root: str) -> dict[str, str]:
    env = {"ASDF_DATA_DIR": data}
    for folder in [*upwards(root), os.path.expanduser("~")]:
        for tool, *versions in _lines(_read(folder, ".tool-versions")):
            env.setdefault(f"ASDF_{tool.upper().replace('-', '_')}_VERSION", " ".join(versions))
    own = {
        name: value
        for name, value in os.environ.items()
        if re.fullmatch(r"ASDF_(\w+_VERSION|DIR)", name)
    }
    return env | own


def _mise_bins(root: str) -> list[str]:
    try:
        answer = subprocess.run(
            ["mise", "bin-paths"],
            cwd=root,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=20,
        )
    except (OSError, subprocess.TimeoutExpired):
        return []
    return os.fsdecode(answer.stdout).splitlines()


def _rustup(root: str) -> dict[str, str]:
    env = {
        name: os.environ.get(name) or os.path.expanduser(default)
        for name, default in (("RUSTUP_HOME", "~/.rustup"), ("CARGO_HOME", "~/.cargo"))
    }
    if toolchain := os.environ.get("RUSTUP_TOOLCHAIN") or _rust_toolchain(root, env["RUSTUP_HOME"]):
        env["RUSTUP_TOOLCHAIN"] = toolchain
    return env


def _rust_toolchain(root: str, rustup_home: str) -> str | None:
    settings = _read(rustup_home, "settings.toml")
    for folder in upwards(root):
        pinned = _read(folder, "rust-toolchain") or _read(folder, "rust-toolchain.toml")
        if len(pinned.split()) == 1 and folder not in settings:
            return pinned.strip()
        if pinned or (folder in settings and folder != os.path.dirname(folder)):
            import tomllib

            with suppress(tomllib.TOMLDecodeError):
                override = tomllib.loads(settings).get("overrides", {}).get(folder)
                if chosen := override or tomllib.loads(pinned).get("toolchain", {}).get("channel"):
                    return str(chosen)
    return None
