import pytest


@pytest.fixture
def browse(client):
    """Signs the test client in as an actor, and returns it."""

    def sign_in(actor):
        client.force_login(actor.user)
        return client

    return sign_in


@pytest.fixture
def designer(browse, creator, catalogue):
    return browse(creator)
