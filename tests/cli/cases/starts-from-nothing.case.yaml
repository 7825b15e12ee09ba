# `init`, `record` and `run` give a passing case, and neither of the first two overwrites.
args: [init, --, sort]
names.txt: |
  bo
  al
stdout: {}
after:
  casefile.yaml: {like: "{{...}}\ncommand: [sort]\n{{...}}\nstrict: true\n"}
then:
  - args: [record, sorts, --, -o, out.txt, names.txt, '-']
    stdin: |
      cy
    stdout: {}
    after:
      sorts.case.yaml: |
        args: [-o, out.txt, names.txt, "-"]
        names.txt: |
          bo
          al
        stdin: |
          cy
        after:
          out.txt: |
            al
            bo
            cy
  - args: [run]
    stdout: {like: "1 passed in {{*}}\n"}
  - args: [init, --, cat]
    stderr: "casefile: casefile.yaml already exists; edit it, or remove it first"
    exit_code: 2
  - args: [record, sorts.case.yaml]
    stderr: "casefile: sorts.case.yaml already exists; choose another name"
    exit_code: 2
