command: casefile
strict: true
