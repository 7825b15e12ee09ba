"""The language server. The only package that knows the protocol."""
