"""Checks of an installation that spend nothing. Each returns what it found, or raises with the fix."""

import io
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.core.management import CommandError, call_command
from django.db import Error as DatabaseFault
from django.db import connection

from jobs import money, storage, upstream
from jobs.engine import workers
from jobs.models import Asset, Workspace
from jobs.sume import Blocked, Refused, SumeError
from jobs.sume.catalog import describe
from sumeboard.ops import installation

DASHBOARD = "Sume's dashboard"


class Unwell(Exception):
    def __init__(self, found: str, *, fix: str) -> None:
        super().__init__(f"{found} {fix}")


@dataclass(frozen=True)
class Finding:
    subject: str
    passed: bool
    text: str


def examine() -> Iterator[Finding]:
    checks: dict[str, Callable[[], str]] = {
        "Settings": _settings,
        "Database": _database,
        "Storage": _storage,
        "Workers": _workers,
        "Catalogue": _catalogue,
        "API key": _api_key,
        "Balance": _balance,
        "Job list": _job_list,
    }
    if settings.SUME_MCP_URL:
        checks["Hosted wait"] = _hosted_wait
    for subject, check in checks.items():
        try:
            finding = Finding(subject, True, check())
        except (Unwell, ImproperlyConfigured) as fault:
            finding = Finding(subject, False, str(fault))
        except DatabaseFault as fault:
            reason = str(fault).partition("\n")[0]
            text = f"Cannot use the database ({reason}). Check DATABASE_URL, and run `sumeboard migrate`."
            finding = Finding(subject, False, text)
        except SumeError as error:
            finding = Finding(subject, False, f"{error.message} {_fix_for(error)}")
        yield finding


def _fix_for(error: SumeError) -> str:
    if isinstance(error, Blocked):
        return f"Make a key in {DASHBOARD}, and set SUME_API_KEY to it."
    if settings.SUME_SANDBOX:
        return "The sandbox runs only while `sumeboard up` does: start that."
    return "Check SUME_API_BASE_URL and this machine's connection, then try again."


def _settings() -> str:
    try:
        call_command("check", stdout=io.StringIO())
    except CommandError:
        raise Unwell("Django's checks fail.", fix="Run `sumeboard check` to see why.") from None
    mode = "Sandbox" if settings.SUME_SANDBOX else "Live"
    webhooks = "on" if settings.SUME_WEBHOOK_URL else "off"
    return f"{mode} at {settings.SUME_API_BASE_URL}; webhooks {webhooks}; data in {settings.DATA_DIR}."


def _database() -> str:
    installation.verify_database()
    return f"{connection.display_name}, up to date, and set up with this secret key."


def _storage() -> str:
    try:
        installation.verify_storage()
        default_storage.delete(default_storage.save("doctor.txt", ContentFile(b"A test of writing.")))
    except OSError as error:
        fix = f"Make room in {storage.whereabouts()}, and let this user write to it."
        raise Unwell(f"Cannot write a file ({error.strerror}).", fix=fix) from None
    if failing := Asset.objects.failing().count():
        raise Unwell(f"Files whose copy keeps failing: {failing}.", fix="See why in admin, under Files.")
    return "Writable, and the one that the database knows."


def _workers() -> str:
    if not workers.workers_alive():
        raise Unwell("No worker has reported lately.", fix="Start `sumeboard up`, or `sumeboard up --only workers`.")
    if (workspace := Workspace.load()).paused_at:
        raise Unwell(f"Sending is paused ({workspace.pause_code}).", fix="Follow the banner on the board to resume.")
    return "Running."


def _catalogue() -> str:
    models = [describe(row) for row in upstream.sume().catalog()]
    return f"{len(models)} models, of which Sumeboard can offer {sum(bool(model.router) for model in models)}."


def _api_key() -> str:
    try:
        upstream.sume().jobs(limit=1)
    except Refused as refusal:
        if not refusal.forbids_route:
            raise
    return "Accepted."


def _balance() -> str:
    balance = upstream.sume().balance()
    if balance is None:
        return f"This key may not read it; see {DASHBOARD}."
    if balance.micros <= 0:
        raise Unwell("The balance is empty.", fix=f"Top up in {DASHBOARD}.")
    return f"{money.as_text(balance.micros)}."


def _job_list() -> str:
    try:
        page = upstream.sume().jobs()
    except Refused as refusal:
        if not refusal.forbids_route:
            raise
        found = "This key may not list jobs, so a lost reply cannot be looked up."
        raise Unwell(found, fix="Set SUME_API_KEY to a key that may.") from None
    if not page.shows_keys:
        found = "It shows no idempotency keys, so a lost reply cannot be looked up."
        raise Unwell(found, fix="Ask Sume's support to show them for this key.")
    return "Readable, with idempotency keys." if page.jobs else "Readable, and empty."


def _hosted_wait() -> str:
    fix = "Polling carries on. Correct SUME_MCP_URL, which for an API key is https://api.sume.com/mcp, or unset it."
    try:
        upstream.hosted_wait().check()
    except SumeError as error:
        raise Unwell(error.message, fix=fix) from None
    # Only a wait on a real job shows whether Sume accepts the call itself.
    if refusal := Workspace.load().hosted_wait_refusal:
        raise Unwell(f"The last wait was refused: {refusal}", fix=f"A later job will try again. {fix}")
    return f"Sume offers a jobs_wait that fits, at {settings.SUME_MCP_URL}."
