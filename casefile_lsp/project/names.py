"""Which files are ours. Imports nothing, as pytest loads it for every project."""

CASE_SUFFIXES = (".case.yaml", ".case.yml")
CONFIG_NAME = "casefile.yaml"


def is_case_name(name: str) -> bool:
    # `.#` starts Emacs's lock files, and `._` macOS's resource forks.
    return name.endswith(CASE_SUFFIXES) and not name.startswith((".#", "._"))
