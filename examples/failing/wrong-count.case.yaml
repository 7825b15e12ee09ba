# Fails on purpose: run it, look at the diff, and accept the output.
args: [poem.txt]
poem.txt: |
  rain rain go away
  go rain
stdout: |
  3 rain
  1 go
  1 away
