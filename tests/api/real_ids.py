"""Puts the ids of things that exist where a request names something, so that it gets past the 404."""

import re

from django.utils import timezone

from jobs.models import Asset
from sumeboard.spend.actions import statements
from sumeboard.spend.periods import Period, today
from tests.access.world import SHEET
from tests.api.conftest import Api
from tests.library.media import picture

# The thing that a path's `{id}` or a body's `ids` means, by the part of the path before it.
THINGS = {
    "jobs": "job",
    "batches": "batch",
    "sheets": "version",
    "files": "asset",
    "library": "asset",
    "collections": "collection",
    "comments": "comment",
    "presets": "preset",
    "projects": "project",
    "members": "username",
    "clients": "client",
    "statements": "statement",
    "inbox": "notice",
    "models": "model",
    "storyboards": "storyboard",
    "scenes": "scene",
    "review-links": "link",
}


class RealIds:
    def __init__(self, world):
        month, administrator = Period.month_of(today()), world.people["administrator"]
        self.ids = {name: id if isinstance(id, int) else str(id) for name, id in world.ids.items()}
        self.ids |= {"username": "creator", "model": "aurora-2", "job_ids": [self.ids["job"]]}
        self.ids["notice"] = administrator.user.notices.create(key="fuzz", title="A notice", path="/").pk
        Asset.objects.filter(uuid=world.ids["upload"]).update(
            version_of=Asset.objects.get(job__uuid=self.ids["cell_job"])
        )
        self._add_storyboard(world)
        period = {"since": str(month.start), "until": str(month.end)}
        seal = statements.preview(administrator, world.project.client, month).paper.statement.seal
        # What an example cannot know, by operation.
        self.particular = {
            "POST /uploads": {"file": picture()},
            "POST /sheets/upload": {"file": SHEET},
            "GET /files/{id}/converted": {"format": "jpeg"},
            "GET /batches/{id}/quote": {"which": "rejected"},
            "POST /batches/{id}/retouch": {"job": self.ids["cell_job"]},
            "POST /jobs/move": {"project": world.elsewhere.pk},
            "POST /library/trash/empty": {"as_of": timezone.now().isoformat()},
            "GET /statements/preview": period | {"client": self.ids["client"]},
            "POST /storyboards/{id}/clips": {"model": "flipbook-mini"},
            "POST /statements": period | {"seal": seal},
        }

    def _add_storyboard(self, world):
        api, asset = Api(world.creator), self.ids["asset"]
        board = api.post("/storyboards", {"name": "Spot", "scenes": [{"prompt": "dawn"}, {"prompt": "dusk"}]}).json()
        scene = board["scenes"][0]["id"]
        api.send("PATCH", f"/storyboards/{board['id']}/scenes/{scene}", {"still": asset})
        Api(world.manager).post(f"/files/{asset}/decisions", {"name": "Client", "note": "By phone"})
        link = api.post("/review-links", {"file_ids": [asset]}).json()["id"]
        api.post(f"/review-links/{link}/comments", {"file": asset, "text": "Warmer?"})
        self.ids |= {"storyboard": board["id"], "scene": scene, "link": link, "file": asset, "file_ids": [asset]}

    def fields(self, operation):
        """Each thing that a request can set, with where it goes."""
        body = operation.body() or operation.body("multipart/form-data")
        return [
            *(("path_parameters", name) for name in operation.parameters("path")),
            *(("query", name) for name in operation.parameters("query")),
            *(("body", name) for name in body.get("properties", {}) if name != "file"),
        ]

    def example(self, operation):
        particular, form = self.particular.get(str(operation), {}), operation.body("multipart/form-data")
        parts = {"path_parameters": self._path(operation)}
        if operation.takes_key:
            parts["headers"] = {"Idempotency-Key": "example"}
        if not (described := operation.body() or form):
            return parts | {"query": particular}
        [body] = described.get("examples", [{}])
        if "project" in described["properties"]:
            body = body | {"project": self.ids["project"]}
        media_type = "multipart/form-data" if form else "application/json"
        return parts | {"body": self._within(body, operation) | particular, "media_type": media_type}

    def put_into(self, case, operation):
        case.path_parameters = self._path(operation)
        case.query = self._within(case.query, operation)
        case.body = self._within(case.body, operation)
        return case

    def _path(self, operation):
        return {name: self.ids[THINGS[before]] for before, name in re.findall(r"([\w-]+)/{(\w+)}", operation.path)}

    def _within(self, values, operation):
        """Only a value of the right type is replaced, so that what was meant to be invalid stays so."""
        if not isinstance(values, dict):
            return values
        subject = THINGS.get(operation.path.split("/")[3])
        real = self.ids | {"ids": [self.ids["job" if subject == "job" else "asset"]]}
        return {
            name: real[name] if type(real.get(name)) is type(value) is not type(None) else value
            for name, value in values.items()
        }
