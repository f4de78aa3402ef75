"""Library items, made without the engine."""

import uuid

from django.http import QueryDict

from jobs.models import Asset
from sumeboard.library.filters import Filters


def result(job, **columns):
    defaults = {"content_type": "image/png", "file": "results/a.png", "artifact_id": uuid.uuid4().hex}
    return Asset.objects.create(**{"job": job, "project": job.project, "user": job.user} | defaults | columns)


def upload(actor, name="photo.jpg", **columns):
    defaults = {"project": actor.projects().first(), "content_type": "image/jpeg", "file": "uploads/a.jpg"}
    return Asset.objects.create(role=Asset.Role.UPLOAD, user=actor.user, name=name, **defaults | columns)


def found(actor, query="", **filters):
    return list(Filters(filters or QueryDict(query)).assets(actor))


def ids(*assets):
    return [asset.uuid for asset in assets]
