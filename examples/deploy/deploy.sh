#!/bin/sh
# Uploads the site for the current commit, and announces it.
set -eu

git diff --quiet || { echo "deploy: commit your changes first" >&2; exit 1; }
revision=$(git rev-parse --short HEAD)
rsync -a "$PWD/site/" "$1:/srv/$revision"
echo "deployed $revision" | curl -sS --data-binary @- https://chat.example.com/hook
echo "$revision is live on $1"
