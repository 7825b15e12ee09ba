# `check` gives every problem at once, and `--fix` mends those with one right answer.
args: [check]
a.case.yaml: |
  command: echo
  args: [--select=E,F]
  stdot: hi
stdout: |
  a.case.yaml:2:8: warning[comma-splits-argument] The comma makes this 2 arguments. For one, write `"--select=E,F"`.
  a.case.yaml:3:1: error[misspelt-key] `stdot` is not a key. Did you mean `stdout`? For a file of that name, write `./stdot`.
  1 case checked: 1 error, 1 warning
exit_code: 2
then:
  - args: [check, --fix]
    stdout:
      like: |
        fixed a.case.yaml
        {{...}}
        1 case checked: 0 errors, 1 warning
    after:
      a.case.yaml: |
        command: echo
        args: [--select=E,F]
        stdout: hi
