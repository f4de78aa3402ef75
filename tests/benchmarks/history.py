"""The rows that work leaves behind: jobs, events, ledger entries, files, sheets, comments, notices and audits."""

import json
import random
from dataclasses import dataclass
from datetime import datetime, timedelta
from uuid import UUID

from django.db import connection
from django.db.models import OuterRef, Subquery
from django.utils import timezone

from jobs.models import Asset, Batch, CatalogueModel, Job, JobEvent, LedgerEntry, Reference, Submission
from sumeboard.accounts.models import AuditEntry, Notice, Token
from sumeboard.library import search
from sumeboard.library.models import Collection, Comment
from sumeboard.library.search_terms import terms_in
from sumeboard.sheets.models import Cell, Item, Sheet, Version
from sumeboard.sheets.reading import read_pasted
from tests.benchmarks.tables import Tables

WORDS = [
    ["matte", "glossy", "woven", "folded", "frosted", "vintage", "minimal", "handmade"],
    ["mug", "teapot", "sneaker", "lamp", "backpack", "bottle", "chair", "watch", "jacket", "candle"],
    ["on linen", "on marble", "in a meadow", "by the sea", "on a rooftop", "in a studio"],
    ["with soft morning light", "with hard shadows", "at golden hour", "under neon"],
    ["shot on film with a shallow depth of field", "as a clean editorial product photo", "seen from above"],
]
STEPS = ["waiting", "submitting", "queued", "processing"]
PICTURE, VIDEO = "seed/picture.webp", "seed/video.mp4"


@dataclass
class Press:
    """One submission."""

    at: datetime
    project: int
    person: int
    model: str
    count: int
    seed: float
    is_batch: bool = False
    is_shared: bool = False
    is_running: bool = False
    status: str = ""
    word: str = ""


class History:
    def __init__(self, teams):
        self.teams, self.tables, self.terms, self.uploads = teams, Tables(), [], {}
        self.add = self.tables.add
        self.kinds = dict(CatalogueModel.objects.values_list("pk", "router"))
        self.tokens = dict(Token.objects.values_list("user", "pk"))
        self.collections = {
            project: [Collection.objects.create(project_id=project, name=name).pk for name in ("Selects", "Finals")]
            for project in teams
        }

    def write(self, presses):
        for press in presses:
            self.press, self.dice = press, random.Random(press.seed)
            self.whose = {"project_id": press.project, "user_id": press.person}
            self.made = {**self.whose, "created_at": press.at}
            self.submission()
            if len(self.terms) > 5000 or press is presses[-1]:
                self.tables.flush()
                with connection.cursor() as cursor:
                    cursor.executemany(search.DIALECTS[connection.vendor].store, self.terms)
                self.terms.clear()
        Sheet.objects.update(current=Subquery(Version.objects.filter(sheet=OuterRef("pk")).values("pk")))

    def chance(self, usually, when_shared=None):
        return self.dice.random() < (when_shared if when_shared and self.press.is_shared else usually)

    def uuid(self):
        return UUID(int=self.dice.getrandbits(128), version=4)

    def submission(self):
        press, key = self.press, self.uuid().hex
        name = f"Lookbook {key[:8]}"
        batch = self.add(Batch, uuid=self.uuid(), name=name, **self.made) if press.is_batch else None
        submission = self.add(Submission, key=key, fingerprint=key * 2, batch_id=batch, is_reported=True, **self.made)
        if self.chance(0.05, 0.3):
            self.uploads[press.project] = self.file(f"packshot {key[:6]}", role="upload", name=f"packshot {key[:6]}")
        token = self.tokens[press.person] if self.chance(0.2) else None
        prompts = [self.prompt() for _ in range(press.count)] if batch else [self.prompt()] * press.count
        jobs = [self.job(prompt, token, submission_id=submission, batch_id=batch) for prompt in prompts]
        if batch and self.chance(0.8):
            self.sheet(batch, name, prompts, jobs)
        if batch or self.chance(0.2, 0.9):
            read_at = press.at if timezone.now() - press.at > timedelta(days=1) else None
            self.add(Notice, key=key, title=f"“{name}” has finished", path="/", read_at=read_at, **self.made)
        if batch or self.chance(0.1, 0.3):
            topic = self.dice.choice(AuditEntry.Topic.values)
            self.add(AuditEntry, at=press.at, who="producer", topic=topic, what=f"Agreed to “{name}”.", **self.whose)

    def prompt(self):
        return " ".join([*map(self.dice.choice, WORDS), f"sku{self.dice.randrange(50_000)}", self.press.word]).strip()

    def job(self, prompt, token, **columns):
        press, at, uuid, kind = self.press, self.press.at, self.uuid(), self.kinds[self.press.model]
        price = 600_000 if kind == "video" else 40_000
        if press.is_running:
            status, cost = "processing" if self.chance(0.2) else "waiting", None
            columns["due_at"] = at + timedelta(days=365) if status == "processing" else None
        else:
            status = press.status or self.dice.choices(["completed", "failed", "canceled"], [95, 4, 1])[0]
            cost = price if status == "completed" else 0
            columns |= {"ended_at": at + timedelta(seconds=20), "outputs_known": True}
        if status != "waiting":
            body = json.dumps({"model": press.model, "prompt": prompt, "metadata": {"job": str(uuid)}}).encode()
            columns |= {"sume_job_id": f"job_{uuid.hex}", "body": body, "sends": 1, "accepted_at": at}
        if status == "failed":
            columns |= {"error_code": "generation_failed", "error_message": "The model gave no result."}
        billed = {"token_id": token, "model_id": press.model, **self.whose}
        job = self.add(
            Job,
            **columns | billed | {"uuid": uuid, "kind": kind, "status": status, "created_at": at},
            input={"prompt": prompt, "aspect_ratio": "16:9"},
            prompt=prompt,
            price_key=uuid.hex * 2,
            quote_micros=price,
            reserved_micros=price,
            cost_micros=cost,
            cost_is_estimate=bool(cost) and self.chance(0.0005, 0.02),
            turn=self.tables[Job].last_id,
        )
        for step in STEPS[: STEPS.index(status) + 1] if press.is_running else [*STEPS[1:], status]:
            self.add(JobEvent, job_id=job, at=at, status=step, message=f"The job is {step}.")
        day = timezone.localdate(at)
        for entry, micros in {"reservation": price, "release": 0 if cost is None else -price, "charge": cost}.items():
            if micros:
                self.add(LedgerEntry, job_id=job, kind=entry, micros=micros, day=day, at=at, **billed)
        if press.project in self.uploads and self.chance(0.2):
            self.add(Reference, job_id=job, asset_id=self.uploads[press.project])
        if status == "completed":
            self.results(job, prompt, kind)
        return job

    def results(self, job, prompt, kind):
        if kind == "video":
            self.file(prompt, job_id=job, content_type="video/mp4", file=VIDEO, seconds=5)
            self.file("", job_id=job, role="poster")
        else:
            for position in range(self.dice.choice([1, 1, 1, 2])):
                self.file(prompt, job_id=job, position=position)

    def file(self, words, **columns):
        uuid = self.uuid()
        usual = {"content_type": "image/webp", "file": PICTURE, "thumbnail": PICTURE, "width": 1280, "height": 720}
        usual |= {"uuid": uuid, "artifact_id": f"art_{uuid.hex}", "sha256": uuid.hex * 2, "size": 900_000}
        if "job_id" in columns:
            usual |= {"source_url": f"https://media.example.com/results/{uuid}", "model_id": self.press.model}
        if not words:
            return self.add(Asset, **usual | columns | self.made)
        verdict = "picked" if self.chance(0.08, 0.2) else "rejected" if self.chance(0.2) else ""
        trashed_at = self.press.at if self.chance(0.01, 0.12) else None
        asset = self.add(Asset, verdict=verdict, trashed_at=trashed_at, **usual | columns | self.made)
        self.terms.append((asset, " ".join(terms_in(words))))
        if verdict == "picked" and self.chance(0.2, 0.9):
            collection = self.collections[self.press.project][self.chance(0.1)]
            self.add(Collection.assets.through, collection_id=collection, asset_id=asset)
        if self.chance(0.04, 0.2):
            person = self.dice.choice(self.teams[self.press.project])
            self.add(Comment, asset_id=asset, user_id=person, text="Warmer, please.", created_at=self.press.at)
        return asset

    def sheet(self, batch, name, prompts, jobs):
        sheet = self.add(Sheet, project_id=self.press.project, name=name, batch_id=batch)
        contents = {"table": vars(read_pasted("\n".join(prompts))), "recipe": {"models": [self.press.model]}}
        labels = {"uuid": self.uuid(), "name": name, "number": 1, "changed_at": self.press.at}
        version = self.add(Version, sheet_id=sheet, **labels, **contents, **self.made)
        for row, (prompt, job) in enumerate(zip(prompts, jobs, strict=True)):
            item = self.add(Item, batch_id=batch, fingerprint=self.uuid().hex * 2, take=1, job_id=job)
            self.add(Item.jobs.through, item_id=item, job_id=job)
            words = {"prompt": prompt, "ratio": "16:9", "model": self.press.model, "take": "1"}
            self.add(Cell, version_id=version, row=row, column=0, row_name=f"Row {row}", words=words, item_id=item)
