# With no file, it reads standard input.
args: [--top, 1]
stdin: to be or not to be
stdout: |
  2 to
