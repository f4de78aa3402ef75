"""What everyone should know before they wonder why nothing is moving."""

from dataclasses import dataclass
from datetime import datetime

from django.db.models import Count, Sum

from jobs import alerts, restores, wording
from jobs.actions.restored import Held, held
from jobs.actions.resume import WHO_MAY_RESUME, may_resume
from jobs.engine.workers import workers_alive
from jobs.models import Asset, Job, Workspace
from sumeboard.accounts.actor import Actor


@dataclass(frozen=True)
class Restore:
    held: Held | None  # of the jobs that the actor manages
    import_url: str  # for those who may import


@dataclass(frozen=True)
class Pause:
    since: datetime
    reason: str
    remedy: str
    remedy_url: str
    waiting_jobs: int  # of those that the actor may see
    needed_micros: int
    may_resume: bool
    restore: Restore | None
    who_may_resume: str = WHO_MAY_RESUME


@dataclass(frozen=True)
class Notices:
    pause: Pause | None
    disk_is_full: bool
    workers_stopped: bool


def notices(actor: Actor) -> Notices:
    return Notices(pause(actor), Asset.objects.short_of_space().exists(), not workers_alive())


def pause(actor: Actor) -> Pause | None:
    workspace = Workspace.load()
    if not workspace.paused_at:
        return None
    unsent = (
        Job.objects.visible_to(actor).unsent().aggregate(jobs=Count("pk"), micros=Sum("reserved_micros", default=0))
    )
    trouble = wording.account_trouble(workspace.pause_code)
    as_of = restores.restored_to(workspace)
    restore = Restore(held(actor), alerts.import_path(as_of) if actor.keeps_books else "") if as_of else None
    return Pause(workspace.paused_at, *trouble, unsent["jobs"], unsent["micros"], may_resume(actor), restore)
