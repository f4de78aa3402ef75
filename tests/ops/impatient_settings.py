"""The product's settings, with a launcher that gives up on a silent child sooner."""

from sumeboard.settings import *  # noqa: F403

WORKER_PATIENCE_SECONDS = 6
