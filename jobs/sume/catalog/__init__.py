"""What each model takes, worked out from its catalogue row: the one source for forms, the API and batches."""

from jobs.sume.catalog.reading import describe
from jobs.sume.catalog.routers import ALIASES, RESERVED
from jobs.sume.catalog.specs import Field, ModelSpec

__all__ = ["ALIASES", "RESERVED", "Field", "ModelSpec", "describe"]
