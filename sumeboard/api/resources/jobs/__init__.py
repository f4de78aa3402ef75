from sumeboard.api.resources.jobs import creating, following, waiting
from sumeboard.api.resources.jobs.routing import router

__all__ = ["creating", "following", "router", "waiting"]
