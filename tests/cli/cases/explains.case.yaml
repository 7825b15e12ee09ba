# Every problem code has an explanation.
args: [explain, duplicate-key]
stdout: {like: "duplicate-key (error): A key appears twice{{*}}\n"}
then:
  - args: [--version]
    stdout: {like: "casefile {{/[0-9.]+/}}\n"}
