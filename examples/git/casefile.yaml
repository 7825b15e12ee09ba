command: git
strict: true
ignore: [.git]
env:
  GIT_CONFIG_NOSYSTEM: 1
  GIT_AUTHOR_NAME: Example
  GIT_AUTHOR_EMAIL: author@example.com
  GIT_COMMITTER_NAME: Example
  GIT_COMMITTER_EMAIL: author@example.com
