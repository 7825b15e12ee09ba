# A command that cannot start leaves no config behind.
args: [init, --, no-such-program]
stderr: {like: "casefile: {{*}}cannot start `no-such-program`{{*}}--no-check."}
exit_code: 2
