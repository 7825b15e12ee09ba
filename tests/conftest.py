import os
import sys

import pytest
from hypothesis import HealthCheck, settings

from tests.support.lsp import Client
from tests.support.programs import Project

# For the cases that run `casefile` or `black`.
os.environ["PATH"] = os.pathsep.join([os.path.dirname(sys.executable), os.environ["PATH"]])

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.register_profile(
    "long", settings.get_profile("seeded"), derandomize=False, max_examples=5000
)
settings.load_profile("seeded")


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path)


@pytest.fixture
def connect(project):
    """Starts a server on the project. It must end without having logged an error."""
    clients = []

    def start(*folders, **options):
        clients.append(Client(*(folders or [project.root]), env=project.env, **options))
        return clients[-1]

    yield start
    for client in clients:
        client.stop()
        assert b"Traceback" not in b"".join(client.log), b"".join(client.log).decode()


@pytest.fixture
def client(connect):
    return connect()
