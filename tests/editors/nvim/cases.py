"""Cases for a project whose command is `cat`."""

PASSING = "stdin: |\n  one\n  two\nstdout: |\n  one\n  two\n"
FAILING = "stdin: |\n  one\n  two\nstdout: |\n  one\n  too\n"
MISMATCH = [(6, "stdout-mismatch")]
MISSPELT = "stdot: hi\nexit_code: 0\n"
HANGING = "command: sleep 600\ntimeout: 600\nexit_code: 0\n"
