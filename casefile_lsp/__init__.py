"""Executable specs for command-line programs. The Python API is `casefile_lsp.api`."""

__version__ = "0.1.0"
