import pkgutil

from ninja import Swagger
from ninja.errors import HttpError, ValidationError

from sumeboard.accounts.rate_limit import REQUESTS_PER_MINUTE
from sumeboard.api import errors, resources
from sumeboard.api.auth import BearerToken
from sumeboard.api.openapi import DocumentedAPI
from sumeboard.api.reading import StrictParser, refuse_unknown_query

DESCRIPTION = f"""
Generate images and video through Sume, never charged twice.

A call that spends needs an `Idempotency-Key` header. If its answer is lost, send it again with the same key: you get
the original, and pay once. Every list takes `limit` and `cursor`, and answers with `items` and `next_cursor`. Every
refusal is an `error` with a `code` and a `message`. A token may make {REQUESTS_PER_MINUTE:,} requests a minute.
"""

api = DocumentedAPI(
    title="Sumeboard API",
    version="1",
    description=DESCRIPTION,
    urls_namespace="api",
    auth=BearerToken(),
    parser=StrictParser(),
    docs=Swagger({"validatorUrl": None, "defaultModelsExpandDepth": 0, "docExpansion": "none"}),
)
api.add_decorator(refuse_unknown_query)

for resource in pkgutil.iter_modules(resources.__path__):
    api.add_router("", f"{resources.__name__}.{resource.name}.router")

for exception in (Exception, HttpError, ValidationError):
    api.add_exception_handler(exception, errors.present)
