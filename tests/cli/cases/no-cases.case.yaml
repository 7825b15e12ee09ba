# Finding nothing is an error, so that a wrong path cannot pass in CI.
args: [run]
stderr: {like: "casefile: no cases (*.case.yaml) found in this folder.{{*}}"}
exit_code: 2
then:
  - args: [check, nowhere]
    stderr: "casefile: nowhere: no such file or folder"
    exit_code: 2
