# A missing file is named, and nothing is counted.
args: [nowhere.txt]
stderr: |
  wordcount: nowhere.txt: No such file or directory
exit_code: 1
