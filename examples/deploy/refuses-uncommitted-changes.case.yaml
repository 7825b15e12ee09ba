# With uncommitted changes, nothing is uploaded.
args: [web1]
calls:
  - run: git diff --quiet
    exit_code: 1
stderr: |
  deploy: commit your changes first
exit_code: 1
