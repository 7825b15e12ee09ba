# A config's error is given once, at its own line.
args: [run]
casefile.yaml: |
  command: cat
  strct: true
a.case.yaml: "stdout: ''"
b.case.yaml: "stdout: ''"
stdout:
  like: |
    ERROR a.case.yaml
    casefile.yaml:2:1: error[unknown-key] `strct` is not a key of a config. Did you mean `strict`?

    1 more case with the same error.
    {{...}}
    2 error in {{*}}
exit_code: 2
