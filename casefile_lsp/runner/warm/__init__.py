"""Executors that keep the program loaded from one case to the next."""
