command: black
strict: true
