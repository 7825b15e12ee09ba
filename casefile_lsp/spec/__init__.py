"""The format: keys, parsing, source maps, lints and rewriting. Knows nothing of running."""
