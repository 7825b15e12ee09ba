# Indents each heading by its level.
args: [guide.md]
guide.md: |
  # Guide
  Some text.
  ## Install
stdout: |
  Guide
    Install
