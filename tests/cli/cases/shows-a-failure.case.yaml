# A failure gives its place, the diff, and how to accept it.
args: [run]
a.case.yaml: |
  command: seq 3
  stdout: |
    1
    two
    3
stdout:
  like: |
    FAIL a.case.yaml
    a.case.yaml:4:3: error[stdout-mismatch] stdout: expected `two`, got `2`
        1
      - two
      + 2
        3

    If the actual output is right, accept it: casefile update a.case.yaml
    1 failed in {{*}}
exit_code: 1
