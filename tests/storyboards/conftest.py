import pytest

from tests.storyboards.boards import STILLS, run, start


@pytest.fixture
def engine(engine, sandbox):
    sandbox.switches.small_media, sandbox.switches.render_seconds = True, 1
    return engine


@pytest.fixture
def board(creator, engine):
    return start(creator)


@pytest.fixture
def boarded(creator, board, engine):
    """Three scenes, each with a still."""
    run(creator, board, STILLS)
    engine.finish()
    board.refresh_from_db()
    return board
