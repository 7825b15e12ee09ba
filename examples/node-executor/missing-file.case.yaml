# Names a file that is not there.
args: [nowhere.md]
stderr: No file nowhere.md
exit_code: 1
