# Stashing takes a change out of the file, and popping brings it back.
setup:
  - git init -q && git add . && git commit -qm First
  - echo two >> a.txt
args: [stash, -q]
a.txt: |
  one
after:
  a.txt: |
    one
then:
  - args: [stash, pop, -q]
    after:
      a.txt: |
        one
        two
