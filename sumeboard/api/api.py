import pkgutil

from ninja import NinjaAPI, Swagger
from ninja.errors import HttpError, ValidationError

from sumeboard.api import errors, resources
from sumeboard.api.auth import BearerToken

DESCRIPTION = """
Generate images and video through Sume, never charged twice.

A create needs an `Idempotency-Key` header. If its answer is lost, send it again with the same key: you get the
original, and pay once. Every refusal is `{"error": {"code", "message", "fields"?}}`.
"""

api = NinjaAPI(
    title="Sumeboard API",
    version="1",
    description=DESCRIPTION,
    urls_namespace="api",
    auth=BearerToken(),
    docs=Swagger({"validatorUrl": None, "defaultModelsExpandDepth": 0}),
)

for resource in pkgutil.iter_modules(resources.__path__):
    api.add_router("", f"{resources.__name__}.{resource.name}.router")

for exception in (Exception, HttpError, ValidationError):
    api.add_exception_handler(exception, errors.present)
