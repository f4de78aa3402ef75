from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime

from jobs import upstream
from jobs.models import Job
from jobs.sume import SumeError
from sumeboard.accounts.actor import Actor
from sumeboard.accounts.models import Role


@dataclass(frozen=True)
class Entry:
    at: datetime
    source: str
    message: str
    by: str = ""


def timeline(actor: Actor, job: Job, *, ask_sume: bool = False) -> list[Entry]:
    """Our events, oldest first. With `ask_sume`, which takes a request, Sume's own are among them if it answers."""
    actor.require(Role.VIEWER, job.project_id)
    entries = [Entry(job.created_at, "Sumeboard", "Created.", str(job.user))]
    entries += [
        Entry(event.at, "Sumeboard", event.message, str(event.user or ""))
        for event in job.events.select_related("user")
    ]
    if ask_sume and job.sume_job_id:
        with suppress(SumeError):
            events = upstream.sume().within(upstream.PATIENCE_SECONDS).events(job.sume_job_id)
            entries += [Entry(event.at, "Sume", event.message or event.type) for event in events]
    return sorted(entries, key=lambda entry: entry.at)
