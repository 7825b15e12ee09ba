# `update --diff` only shows the patch; `update` writes it; then the case passes.
args: [update, --diff]
a.case.yaml: |
  command: echo new
  stdout: old # why
stdout: |
  --- a/a.case.yaml
  +++ b/a.case.yaml
  @@ -1,2 +1,3 @@
   command: echo new
  -stdout: old # why
  +stdout: | # why
  +  new
stderr: 1 to update
exit_code: 1
then:
  - args: [update]
    stdout: |
      updated a.case.yaml
      1 updated
    after:
      a.case.yaml: |
        command: echo new
        stdout: | # why
          new
  - args: [run]
    stdout: {like: "1 passed in {{*}}\n"}
