"""The short, pinned environment that a case's program gets."""

import os
from fnmatch import fnmatchcase

from casefile_lsp.folders import repository_root, upwards
from casefile_lsp.model import Config, Env
from casefile_lsp.runner import system, toolchains
from casefile_lsp.runner.sandbox import Sandbox, temp_folder

_PINNED = {"LC_ALL": "C.UTF-8", "TZ": "UTC", "COLUMNS": "80", "TERM": "dumb"}


class Environment:
    """What all the cases of one config share."""

    def __init__(self, config: Config) -> None:
        self._config = config
        self.inherited = {
            name: value
            for name, value in os.environ.items()
            if name in system.NEEDED_ENV
            or any(fnmatchcase(name, glob) for glob in config.inherit_env)
        }
        # A relative entry would be searched in the work directory, among the fixtures.
        path = [entry for entry in os.get_exec_path() if os.path.isabs(entry)]
        path, managers = toolchains.for_project(config.root, path)
        self._base = _PINNED | managers | self.inherited
        self._base["PATH"] = os.pathsep.join([*_project_bins(config.root), *path])
        self._base["CASEFILE_ROOT"] = config.root
        if repository_root(temp_folder()):
            self._base["GIT_CEILING_DIRECTORIES"] = temp_folder()  # Or git would find that one.

    def for_step(self, sandbox: Sandbox, overrides: Env = ()) -> dict[str, str]:
        env = dict.fromkeys(system.HOME_ENV, sandbox.home)
        env |= dict.fromkeys(system.TEMP_ENV, sandbox.tmp)
        # A glob in `inherit_env` must not undo the isolation by chance; an exact name may.
        env = {name: value for name, value in env.items() if name not in self._config.inherit_env}
        env = self._base | env
        for name, value in (*self._config.env, *overrides):
            if value is None:
                env.pop(name, None)
            else:
                parts = [part.replace("{{cwd}}", sandbox.work) for part in value.split("{{root}}")]
                env[name] = self._config.root.join(parts)
        return env


def _project_bins(root: str) -> list[str]:
    """From the config's folder up to the top of its repository."""
    found, top = [], repository_root(root)
    for folder in upwards(root):
        for tools in ((".venv", system.VENV_BIN), ("node_modules", ".bin")):
            if os.path.isdir(candidate := os.path.join(folder, *tools)):
                found.append(candidate)
        if folder == top:
            break
    return found
