"""Keeps our copy of Sume's catalogue, so that pages work while Sume is down."""

import logging

from django.db import transaction
from django.utils import timezone

from jobs.models import CatalogueModel, Workspace
from jobs.sume import Sume
from jobs.sume.catalog import describe

logger = logging.getLogger("jobs.sume")


def refresh(sume: Sume) -> int:
    """Returns how many models Sume lists. Raises SumeError, having changed nothing, if it cannot be read."""
    models = {}
    for row in sume.catalog():
        try:
            spec = describe(row)
        except ValueError as error:
            logger.warning("Unexpected answer from Sume: a catalogue row was skipped. %s", error)
            continue
        models[spec.id] = CatalogueModel(id=spec.id, name=spec.name[:200], router=spec.router or "", row=row)
    if models:
        with transaction.atomic():
            Workspace.row().update(catalogue_read_at=timezone.now())
            CatalogueModel.objects.bulk_create(
                models.values(),
                update_conflicts=True,
                unique_fields=["id"],
                update_fields=["name", "router", "row", "listed"],
            )
            CatalogueModel.objects.exclude(pk__in=models).update(listed=False)
    return len(models)
