import shutil

import pytest

from tests.ops import seaweed
from tests.site import Site


@pytest.fixture(scope="session")
def prepared(tmp_path_factory):
    """A data folder that has been started once, and the token of its administrator."""
    with Site(tmp_path_factory.mktemp("prepared")) as site:
        site.create_administrator("producer")
        return site.folder / "data", site.token("producer")


@pytest.fixture
def token(prepared):
    return prepared[1]


@pytest.fixture
def site(prepared, tmp_path):
    """A site with an administrator, not yet started."""
    shutil.copytree(prepared[0], tmp_path / "data", ignore=shutil.ignore_patterns("sandbox-port"))
    site = Site(tmp_path)
    yield site
    site.stop()


@pytest.fixture(scope="session")
def s3(tmp_path_factory):
    if not seaweed.COMMAND:
        pytest.skip("TEST_WEED_COMMAND names no S3 server")
    with seaweed.serving(tmp_path_factory.mktemp("s3")) as server:
        yield server
