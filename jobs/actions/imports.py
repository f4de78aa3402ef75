"""Takes in jobs that were made on the same key outside Sumeboard, or after the backup that it was restored from.

An import is committed as a job that Sume already has, from which no move leads to a send. The ordinary read and copy
then bring its outcome, cost and files.
"""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any
from uuid import UUID, uuid4

from django.db import IntegrityError, transaction
from django.utils import timezone

from jobs import budgeting
from jobs.engine import leases
from jobs.engine.outcomes import adopt
from jobs.models import Budget, CatalogueModel, Job, Queue, Submission
from jobs.sume import RemoteJob
from sumeboard.accounts import audit
from sumeboard.accounts.actor import Actor
from sumeboard.accounts.models import Project, ProjectQuerySet
from sumeboard.web.problems import Conflict, Forbidden, Invalid

ALREADY_HERE = "This job is already in Sumeboard."
MOST_OUTPUTS = 100


def import_targets(actor: Actor) -> ProjectQuerySet:
    return actor.money_projects().filter(archived_at=None)


def senders_of(remotes: Iterable[RemoteJob]) -> dict[str, Job]:
    """Our jobs whose keys these carry, by Sume's job id."""
    uuids = {remote.id: uuid for remote in remotes if (uuid := uuid_in(remote.key))}
    jobs = Job.objects.defer("input", "body", "prompt").in_bulk(uuids.values(), field_name="uuid")
    return {sume_job_id: jobs[uuid] for sume_job_id, uuid in uuids.items() if uuid in jobs}


def import_job(actor: Actor, remote: RemoteJob, project: Project) -> Job:
    """The money is already spent, so it counts against budgets but none can refuse it."""
    if not actor.keeps_books:
        raise Forbidden("Only an administrator or finance may import jobs.")
    if not import_targets(actor).filter(pk=project.pk).exists():
        raise Invalid({"project": f"“{project}” is archived."})
    _require_foreign(remote)
    try:
        with transaction.atomic():
            job = _store(actor, remote, project)
            known_cost = remote.held_micros if remote.captured_micros is None else remote.captured_micros
            adopt(job, replace(remote, state=None, held_micros=known_cost), f"Imported from Sume by {actor}.")
            audit.record(actor, audit.Topic.BOOKS, f"Imported Sume's {remote.id} as job {job}.", project_id=project.pk)
            leases.summon_on_commit(Queue.JOBS)
    except IntegrityError:
        if Job.objects.filter(sume_job_id=remote.id).exists():
            raise Conflict(ALREADY_HERE, code="already_imported") from None
        raise
    for budget in Budget.objects.applying_to(project.pk, actor.user.pk, None):
        budgeting.warn_of(budgeting.Standing.of(budget))
    return job


def _require_foreign(remote: RemoteJob) -> None:
    if Job.objects.filter(sume_job_id=remote.id).exists():
        raise Conflict(ALREADY_HERE, code="already_imported")
    sender = senders_of([remote]).get(remote.id)
    if sender and not sender.sume_job_id:
        raise Conflict("This job was sent from Sumeboard, and has yet to be settled.", code="job_is_ours")
    if not remote.key and Job.objects.filter(sume_job_id=None, due_at__isnull=False).exists():
        message = "Sume shows no key for this job, so it may be one of ours. Import it once every send is settled."
        raise Conflict(message, code="job_may_be_ours")


def _store(actor: Actor, remote: RemoteJob, project: Project) -> Job:
    kind = "image" if "image" in remote.type else "video"
    # Sume may list a model under a name that its catalogue lacks.
    name = remote.model[:200] or "unknown"
    model, _ = CatalogueModel.objects.get_or_create(
        pk=name, defaults={"name": name, "row": {"id": name, "kind": kind}, "listed": False}
    )
    inputs = {name: value for name, value in remote.input.items() if _is_usable(name, value)}
    # A job that a restore lost gets its id back, so that links to it work and a repeat of its request is noticed.
    lost_uuid = None if senders_of([remote]) else uuid_in(remote.key)
    return Job.objects.create(
        uuid=lost_uuid or uuid4(),
        submission=Submission.objects.create(user=actor.user, key=f"import:{uuid4()}", project=project),
        project=project,
        user=actor.user,
        model=model,
        kind=kind,
        input=inputs,
        prompt=inputs.get("prompt", ""),
        created_at=remote.created_at or timezone.now(),
    )


def _is_usable(name: str, value: Any) -> bool:
    """Pages and the engine rely on these two, which our own validation has never seen."""
    if name == "num_images":
        return isinstance(value, int) and 0 < value <= MOST_OUTPUTS
    return name != "prompt" or isinstance(value, str)


def uuid_in(key: str) -> UUID | None:
    try:
        return UUID(key.partition(":")[0])
    except ValueError:
        return None
