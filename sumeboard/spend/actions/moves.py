"""Moves jobs, with their files and their money, to another project."""

from collections.abc import Collection, Sequence
from uuid import UUID

from django.db import transaction
from django.utils import timezone

from jobs import money
from jobs.budgeting import OverBudget, Standing, warn_of
from jobs.models import Asset, Batch, Budget, Job, JobEvent, LedgerEntry
from jobs.models.jobs import JobQuerySet
from sumeboard.accounts import audit
from sumeboard.accounts.actor import Actor
from sumeboard.accounts.models import Project, ProjectQuerySet, Role
from sumeboard.library.models import Collection as LibraryCollection
from sumeboard.web.problems import Conflict, Invalid, NotFound, Problem

MOST_JOBS = 200
LONGEST_REASON = 500


def targets(actor: Actor) -> ProjectQuerySet:
    return actor.projects(Role.MANAGER).filter(archived_at=None)


def movable_jobs(actor: Actor, job_ids: Collection[UUID]) -> list[Job]:
    """All of these, or a refusal."""
    return _require_all(actor, job_ids, Job.objects.select_related("project", "model").defer("model__row"))


def booked_micros(job: Job) -> int:
    return job.reserved_micros if job.cost_micros is None else job.cost_micros


def move_jobs(actor: Actor, job_ids: Collection[UUID], project_id: int, reason: str) -> int:
    """Move all or none. Returns how many were not already there."""
    if not 0 < len(reason := reason.strip()) <= LONGEST_REASON:
        raise Invalid({"reason": f"Give a reason, in at most {LONGEST_REASON} characters."})
    if not (target := targets(actor).filter(pk=project_id).first()):
        raise Invalid({"project": "Choose a project that you manage and that is not archived."})
    with transaction.atomic():
        locked = _require_all(actor, job_ids, Job.objects.select_for_update(of=["self"]))
        if jobs := [job for job in locked if job.project_id != target.pk]:
            _respect_budgets(jobs, target)
            _audit(actor, jobs, target, reason)
            _relocate(actor, jobs, target)
            LedgerEntry.objects.post(jobs, reason=reason, by=actor.user)
    return len(jobs)


def _require_all(actor: Actor, job_ids: Collection[UUID], among: JobQuerySet) -> list[Job]:
    if not 0 < len(wanted := set(job_ids)) <= MOST_JOBS:
        raise Problem(f"Select from 1 to {MOST_JOBS} jobs to move.")
    jobs = list(among.visible_to(actor).filter(uuid__in=wanted).order_by("pk"))
    if len(jobs) < len(wanted):
        raise NotFound("There is no such job.")
    for project_id in {job.project_id for job in jobs}:
        actor.require(Role.MANAGER, project_id)
    return jobs


def _respect_budgets(jobs: Sequence[Job], target: Project) -> None:
    """Only the project's own budgets gain anything, and a monthly one only the jobs ordered this month."""
    zone = timezone.get_default_timezone()
    for budget in Budget.objects.filter(project=target).select_for_update().order_by("pk"):
        since = budget.since
        counted = [job for job in jobs if not since or timezone.localdate(job.created_at, zone) >= since]
        if any(job.cost_micros is None and not job.reserved_micros for job in counted):
            message = f"A job has no price yet, so it cannot be kept within {budget}. Move it once it has ended."
            raise Conflict(message, code="price_unknown")
        standing, micros = Standing.of(budget), sum(map(booked_micros, counted))
        if micros > standing.left_micros:
            raise OverBudget(standing, micros)
        warn_of(Standing(budget, standing.used_micros + micros))


def _relocate(actor: Actor, jobs: Sequence[Job], target: Project) -> None:
    # A batch and its name belong to their project, so a job leaves its batch, and rejoins it if it is moved back.
    # It keeps its submission, which shows nothing and keeps a repeated request from paying again.
    at_home = Batch.objects.filter(project=target, submissions__in={job.submission_id for job in jobs})
    batches = dict(at_home.values_list("submissions", "pk"))
    for job in jobs:
        job.change(project_id=target.pk, batch_id=batches.get(job.submission_id))
    Asset.objects.filter(job__in=jobs).update(project=target)
    LibraryCollection.assets.through.objects.filter(asset__job__in=jobs).delete()
    JobEvent.objects.bulk_create(
        JobEvent(job=job, status=job.status, message="Moved from another project.", user=actor.user) for job in jobs
    )


def _audit(actor: Actor, jobs: Sequence[Job], target: Project, reason: str) -> None:
    """Each project's managers read their own entry, which does not name the other project."""
    sides = [("into", target, list(jobs))]
    for source in Project.objects.filter(pk__in={job.project_id for job in jobs}):
        sides.append(("out of", source, [job for job in jobs if job.project_id == source.pk]))
    for way, project, some in sides:
        which = f"job {some[0]}" if len(some) == 1 else f"{len(some)} jobs"
        what = f"Moved {which} ({money.as_text(sum(map(booked_micros, some)))}) {way} “{project}”: {reason}"
        audit.record(actor, audit.Topic.BOOKS, what, project_id=project.pk)
