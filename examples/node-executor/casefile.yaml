# A casefile-runner executor, called in a long-lived Node process.
node: ./executor.mjs
strict: true
