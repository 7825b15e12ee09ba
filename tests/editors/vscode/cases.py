"""Cases for a project whose program is `echo`."""

PASSING = "# Says hello.\nargs: [hello]\nstdout: |\n  hello\n"
FAILING = "# Says hello.\nargs: [hello]\nstdout: |\n  goodbye\n"
HANGING = "# Never ends.\ncommand: sleep 600\ntimeout: 600\nexit_code: 0\n"
MISSPELT = "# Has a typo.\nargs: [hello]\nstdot: hello\n"
