# `--agents` adds to AGENTS.md once, and a project file in the command gets its `./`.
args: [init, --agents, --, sh, bin/tool.sh]
bin/tool.sh: ""
AGENTS.md: Be kind.
stdout: {}
after:
  casefile.yaml: {like: "{{...}}\ncommand: [sh, ./bin/tool.sh]\n{{...}}"}
  AGENTS.md:
    like: |
      Be kind.

      ## Casefiles
      {{...}}
      {{*}}Never `casefile update`{{*}}
      {{...}}
then:
  - args: [init, --agents]
    stdout: {}
