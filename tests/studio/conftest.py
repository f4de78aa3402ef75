import pytest

from sumeboard.library.actions.uploads import store_upload
from tests.library.media import clip, picture, sound, uploaded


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


@pytest.fixture
def upload(creator, project):
    """Adds a file to the library."""

    def add(media="image", actor=creator, project=project):
        data = {"image": picture, "video": clip, "audio": sound}[media]()
        return store_upload(actor, project.pk, uploaded(data, f"my {media}"))

    return add


@pytest.fixture
def result(make_job, engine):
    job = make_job("a red kite", model="gouache-pro", aspect_ratio="16:9")
    engine.finish(job)
    return job.outputs[0]
