"""One module for each subcommand, with `execute(options)` giving the exit status."""
