"""Django runs as WSGI on a thread pool, which serves twice the requests of its ASGI handler."""

import os
from typing import cast

from a2wsgi import WSGIMiddleware
from django.core.wsgi import get_wsgi_application
from starlette.types import ASGIApp

from sumeboard.web.handoff import HandOffMiddleware

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "sumeboard.settings")

THREADS = 16

application = HandOffMiddleware(cast(ASGIApp, WSGIMiddleware(get_wsgi_application(), workers=THREADS)))  # type: ignore[arg-type]
