"""Which files are ours. Imports nothing, as pytest loads it for every project."""

CASE_SUFFIXES = (".case.yaml", ".case.yml")
CONFIG_NAME = "casefile.yaml"
