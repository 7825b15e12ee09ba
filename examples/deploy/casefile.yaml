command: sh ./deploy.sh
strict: true
# No case can reach the real ones, even if it forgets `calls`.
stubs: [git, rsync, curl]
