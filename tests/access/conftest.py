import pytest

from tests.access.world import World


@pytest.fixture
def world(project, engine, sandbox):
    return World(engine, sandbox)
