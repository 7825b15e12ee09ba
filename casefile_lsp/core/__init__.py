"""The one path from text to verdict, shared by the CLI, pytest and the server."""
