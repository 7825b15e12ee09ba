"""Small programs that run in other processes. They never import this package."""

import os

_FOLDER = os.path.dirname(os.path.abspath(__file__))

STUB = os.path.join(_FOLDER, "stub.py")
PYTHON = os.path.join(_FOLDER, "python_agent.py")
NODE = os.path.join(_FOLDER, "node_agent.mjs")
