import argparse
import json
import sys
import time
import uuid
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import httpx
from django.conf import settings
from django.core.management.base import BaseCommand, CommandError, CommandParser
from django.db.models import Count
from tqdm import tqdm

from jobs import references
from jobs.actions.access import project_to_bill
from jobs.actions.create import Consent
from jobs.actions.quote import MOST_FAULTS_SHOWN
from jobs.engine import catalogue
from jobs.engine.workers import workers_alive
from jobs.models import Asset, CatalogueModel, Job, Status, Workspace
from jobs.models.jobs import TERMINAL
from jobs.sume import Sume
from sumeboard import sandbox
from sumeboard.accounts.actor import Actor
from sumeboard.accounts.models import Project, User
from sumeboard.sheets.actions import versions
from sumeboard.sheets.actions.items import Payment
from sumeboard.sheets.management import photo_folder, summary
from sumeboard.sheets.models import Version
from sumeboard.sheets.planning import Fault
from sumeboard.sheets.reading import read_file
from sumeboard.sheets.recipe import Recipe
from sumeboard.web.problems import Problem

POLL_SECONDS = 1


class Command(BaseCommand):
    help = "Run a batch from a sheet. Run again, it makes only the rows that are new or changed."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        add = parser.add_argument
        add("file", type=Path, help="CSV, TSV, XLSX, XLS or ODS, or a .txt file with one prompt a line.")
        add("--user", required=True, help="Whose batch it is.")
        add("--project", help="Needed if they can generate in more than one.")
        add("--name", default="", help="The batch's name. By default, the file's.")
        add("--model", dest="models", action="append", metavar="MODEL", help="May be repeated.")
        add("--prompt", dest="template", help="Such as '{product} on {colour} linen'.")
        add("--ratio", dest="ratios", action="append", metavar="RATIO", help="May be repeated.")
        add("--takes", type=int, help="How many of each to make.")
        add("--option", dest="options", action="append", type=_pair, metavar="FIELD=VALUE", help="For every row.")
        add("--map", dest="columns", action="append", type=_pair, metavar="COLUMN=FIELD", help="No FIELD: ignore it.")
        add("--identity", metavar="COLUMN", help="The column that identifies a row.")
        add("--photos", dest="folder", type=Path, help="A folder of photos, named after their rows.")
        add("--worksheet", dest="worksheets", action="append", metavar="WORKSHEET", help="May be repeated.")
        add("--header-row", type=int, metavar="NUMBER")
        add("--yes", action="store_true", help="Do not ask about the price.")
        add("--wait", action="store_true", help="Show progress until the batch ends.")
        add("--dry-run", action="store_true", help="Only print each job that would be made, as a line of JSON.")

    def handle(self, *, file: Path, folder: Path | None, name: str, **options: Any) -> None:
        actor = _actor(options["user"])
        changes = {field: options[field] for field in Recipe.model_fields if options.get(field) is not None}
        changes |= {field: dict(changes[field]) for field in ("options", "columns") if field in changes}
        if settings.SUME_SANDBOX and not CatalogueModel.objects.exists():
            _store_practice_catalogue()
        try:
            project, paths = _project(actor, options["project"]), photo_folder.photos_in(folder)
            with file.open("rb") as opened:
                source = read_file(file.name, opened)
            if options["dry_run"]:
                stand_ins = {path: photo_folder.stand_in(path, -number) for number, path in enumerate(paths, 1)}
                changes |= photo_folder.as_changes(stand_ins)
                draft = versions.unsaved_draft(actor, project.pk, source, name=name, **changes)
                self._rehearse(actor, draft, stand_ins)
                return
            changes |= photo_folder.as_changes({path: photo_folder.upload(actor, project, path) for path in paths})
            draft = versions.start_draft(actor, project.pk, source, name=name, **changes)
            version = self._run(actor, versions.reuse_current(actor, draft.uuid), ask=not options["yes"])
        except Problem as problem:
            raise CommandError(problem.message) from problem
        except OSError as error:
            raise CommandError(f"{error.filename or file}: {error.strerror}.") from error
        if options["wait"]:
            self._wait(version)

    def _rehearse(self, actor: Actor, draft: Version, stand_ins: dict[Path, Asset]) -> None:
        plan, comparison = versions.rehearse(actor, draft, stand_ins.values())
        _refuse(plan.faults)
        paths = {asset.handle: str(path) for path, asset in stand_ins.items()}
        for job in (job for job in comparison.jobs if job.is_new):
            self.stdout.write(
                json.dumps({"model": job.order.model.pk, "input": references.substitute(job.order.input, paths)})
            )

    def _run(self, actor: Actor, version: Version, *, ask: bool) -> Version:
        try:
            preview = versions.preview(actor, version.uuid)
            _refuse(preview.faults)
            self.stdout.write("\n".join(summary.lines(version.name, preview)))
            if ask and (preview.to_make or preview.to_cancel) and not self._agrees():
                raise CommandError("Nothing was run. --yes runs it without asking.")
            payment = Payment(uuid.uuid4().hex, preview.total_micros, Consent.GIVEN)
            version = versions.confirm(actor, version.uuid, payment)
        except (CommandError, Problem):
            if version.is_draft:
                versions.discard_draft(actor, version.uuid)
            raise
        if preview.to_make:
            self.stdout.write(f"Started {version}.")
        return version

    def _agrees(self) -> bool:
        self.stdout.write("Run it? [y/N] ", ending="")
        self.stdout.flush()
        return sys.stdin.readline().strip().lower() in ("y", "yes")

    def _wait(self, version: Version) -> None:
        ours = Job.objects.filter(pk__in=version.cells.values("item__job"), batch__isnull=False)
        jobs = ours.values_list("status").annotate(Count("pk"))
        with tqdm(total=ours.count(), unit="job", mininterval=0, miniters=0) as bar:
            while True:
                counts: dict[str, int] = dict(jobs.all())
                bar.set_postfix_str(_why_stalled(), refresh=False)
                bar.update(sum(counts.get(status, 0) for status in TERMINAL) - bar.n)
                if counts.keys() <= {*TERMINAL, Status.HELD}:
                    break
                time.sleep(POLL_SECONDS)
        outcome = ", ".join(f"{count:,} {status}" for status, count in sorted(counts.items()))
        if counts.keys() - {Status.COMPLETED}:
            raise CommandError(f"{outcome}. The batch's page says why, and can retry or resume them.")
        self.stdout.write(f"{outcome}.")


def _pair(text: str) -> tuple[str, str]:
    name, equals, value = text.partition("=")
    if not equals:
        raise argparse.ArgumentTypeError("write it as NAME=VALUE")
    return name.strip(), value.strip()


def _store_practice_catalogue() -> None:
    """Sume can be asked for its models at any time, but the sandbox listens only while `up` runs."""
    with httpx.Client(transport=sandbox.Sandbox().transport()) as client:
        catalogue.refresh(Sume(sandbox.BASE_URL, sandbox.API_KEY, client))


def _actor(username: str) -> Actor:
    if username.isprintable() and (user := User.objects.filter(username=username, is_active=True).first()):
        return Actor(user)
    raise CommandError(f"No active user is called {username!r}.")


def _project(actor: Actor, name: str | None) -> Project:
    projects = [one for one in actor.billable_projects() if name is None or one.name.casefold() == name.casefold()]
    if len(projects) != 1 and (names := [one.name for one in actor.billable_projects()]):
        raise CommandError(f"Say which project to bill with --project: {summary.some(names)}.")
    return project_to_bill(actor, projects[0].pk if projects else None)


def _refuse(faults: Sequence[Fault]) -> None:
    if faults:
        more = [f"And {len(faults) - MOST_FAULTS_SHOWN:,} more."] if len(faults) > MOST_FAULTS_SHOWN else []
        raise CommandError("\n".join(["Nothing was run.", *map(str, faults[:MOST_FAULTS_SHOWN]), *more]))


def _why_stalled() -> str:
    if not workers_alive():
        return "waiting for `sumeboard up`"
    return "sending is paused" if Workspace.load().paused_at else ""
