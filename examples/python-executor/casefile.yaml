# Imported once, and forked for each case.
python: totals:main
strict: true
