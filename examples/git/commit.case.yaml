# A new file is untracked, then staged, then committed.
setup: [git init -q -b main]
args: [status, --short]
a.txt: |
  one
stdout: |
  ?? a.txt
then:
  - args: [add, a.txt]
  - args: [commit, -m, Add a]
    stdout:
      like: |
        [main (root-commit) {{/[0-9a-f]{7,}/}}] Add a
        {{...}}
         create mode 100644 a.txt
  - args: [status, --short]
