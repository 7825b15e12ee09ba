# Lists the most frequent words first, ignoring case.
args: [notes/a.txt]
notes/a.txt: |
  The cat saw the dog.
  The dog ran.
stdout: |
  3 the
  2 dog
  1 cat
