# Uploads into a folder named after the commit, then announces it.
args: [web1]
site/index.html: <h1>Hello</h1>
calls:
  - git diff --quiet
  - run: git rev-parse --short HEAD
    stdout: |
      abc123
  - run: {like: "rsync -a {{cwd}}/site/ web1:/srv/abc123"}
  - run: curl -sS --data-binary @- https://chat.example.com/hook
    stdin: |
      deployed abc123
stdout: |
  abc123 is live on web1
