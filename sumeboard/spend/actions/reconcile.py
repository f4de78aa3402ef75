"""Compares the ledger with Sume's job list. The list has no filter by date, so it is read back from its newest job.

It is read in short stretches, each of which stores what it found, so no request waits for a long list.
"""

import time
from collections.abc import Collection, Iterator
from datetime import date, datetime

from django.db import transaction
from django.db.models import Exists, OuterRef, Q, Sum
from django.utils import timezone

from jobs import upstream
from jobs.actions.imports import senders_of, uuid_in
from jobs.engine.settle import CLOCK_DIFFERENCE
from jobs.models import Job, LedgerEntry
from jobs.sume import Refused, RemoteJob, State, SumeError
from jobs.sume.values import Page
from sumeboard.accounts.actor import Actor
from sumeboard.spend.models import Finding, Reconciliation
from sumeboard.spend.periods import DAY, Period
from sumeboard.web.problems import NotFound

Kind, Stage = Finding.Kind, Reconciliation.Stage
STRETCH_SECONDS = 2
JOBS_PER_STEP = 500
REFUSED = "Sume does not let this API key read its job list."


def find_reconciliation(actor: Actor, reconciliation_id: int) -> Reconciliation:
    if found := Reconciliation.objects.visible_to(actor).filter(pk=reconciliation_id).first():
        return found
    raise NotFound("There is no such comparison. A newer one of the same period may have replaced it.")


def begin(actor: Actor, period: Period) -> Reconciliation:
    actor.require_bookkeeper()
    with transaction.atomic():
        Reconciliation.objects.filter(start=period.start, end=period.end).delete()
        run = Reconciliation.objects.create(start=period.start, end=period.end)
    return carry_on(actor, run.pk)


def carry_on(actor: Actor, reconciliation_id: int) -> Reconciliation:
    """One more stretch, from where the last one stopped."""
    actor.require_bookkeeper()
    run, deadline = find_reconciliation(actor, reconciliation_id), time.monotonic() + STRETCH_SECONDS
    while not run.is_done:
        answer = _next_page(run.cursor) if run.stage == Stage.LISTING else None
        with transaction.atomic():
            # Of two tabs that read the same page, the second records nothing.
            unmoved = Reconciliation.objects.filter(pk=run.pk, stage=run.stage, cursor=run.cursor)
            if unmoved.select_for_update().first():
                _record(run, answer)
        run = find_reconciliation(actor, reconciliation_id)
        if run.trouble or time.monotonic() >= deadline:
            break
    return run


def _next_page(cursor: str) -> Page | str:
    """Or why it cannot be had."""
    try:
        page = upstream.sume().within(upstream.PATIENCE_SECONDS).jobs(after=cursor)
    except SumeError as error:
        return REFUSED if isinstance(error, Refused) and error.forbids_route else error.message
    return "Sume gave the same page twice." if cursor and page.next_cursor == cursor else page


def _record(run: Reconciliation, answer: Page | str | None) -> None:
    run.trouble = answer if isinstance(answer, str) else ""
    if isinstance(answer, Page):
        Finding.objects.bulk_create(_compare(run, answer.jobs), ignore_conflicts=True)
        run.cursor, run.jobs_read = answer.next_cursor, run.jobs_read + len(answer.jobs)
        oldest = answer.jobs[-1].created_at if answer.jobs else None
        if not answer.next_cursor or (oldest and oldest < _midnight(run.start) - CLOCK_DIFFERENCE):
            run.stage, run.cursor = Stage.FINISHING, "0"
    elif answer is None:
        _note_unlisted(run)
    run.save()


def _compare(run: Reconciliation, remotes: Collection[RemoteJob]) -> Iterator[Finding]:
    ids = [remote.id for remote in remotes]
    ours = Job.objects.defer("input", "body", "prompt").in_bulk(ids, field_name="sume_job_id")
    senders = senders_of(remote for remote in remotes if remote.id not in ours)
    spent = _spent_on([*ours.values(), *senders.values()])
    opens, closes = _midnight(run.start), _midnight(run.end + DAY)
    for remote in remotes:
        job, sender = ours.get(remote.id), senders.get(remote.id)
        if not job and _cost_nothing(remote):
            continue
        if sender and not sender.sume_job_id:
            job = sender
        # Our jobs belong to the day on which they were ordered, however long they then waited.
        made_at = job.created_at if job else remote.created_at
        if made_at and not opens <= made_at < closes:
            continue
        finding = Finding(
            reconciliation=run, job=job, made_at=made_at, sume_job_id=remote.id, sume_micros=_final_cost(remote)
        )
        if job:
            finding.our_micros = None if job.cost_micros is None else spent.get(job.pk, 0)
            finding.kind, finding.remark = _judge(job, finding.our_micros, finding.sume_micros)
        else:
            finding.kind = Kind.ONLY_AT_SUME
            finding.remark = _origin(remote, sender)
            finding.remember(remote)
        yield finding


def _origin(remote: RemoteJob, sender: Job | None) -> str:
    if sender:
        return f"Sume made this as well as job {sender.uuid.hex[:8]}, under its key."
    is_like_ours = uuid_in(remote.key) and remote.key.partition(":")[2].isdecimal()
    return "Sent by a Sumeboard, such as the one whose backup this is." if is_like_ours else ""


def _cost_nothing(remote: RemoteJob) -> bool:
    """Such as the dead record that a refused submit leaves."""
    return remote.state in (State.FAILED, State.CANCELED) and not remote.captured_micros


def _final_cost(remote: RemoteJob) -> int | None:
    if not remote.cost_is_final:
        return None
    return 0 if _cost_nothing(remote) else remote.captured_micros


def _judge(job: Job, ours: int | None, theirs: int | None) -> tuple[str, str]:
    if not job.sume_job_id:
        if job.terminal:
            return Kind.DIFFERENT, "It ended here, but Sume has a job under its key."
        return Kind.OPEN, "Recognised by its key. Its send has yet to be settled."
    if theirs is None:
        return Kind.OPEN, "Sume lists no final amount."
    if ours is None:
        return Kind.OPEN, "Its cost has yet to be booked here."
    if job.cost_is_estimate:
        return Kind.DIFFERENT, "Our amount is unconfirmed."
    return Kind.MATCHED if ours == theirs else Kind.DIFFERENT, ""


def _note_unlisted(run: Reconciliation) -> None:
    """Only a list that was read to its end shows that Sume lacks a job. The cursor is now the last of our own ids."""
    in_period = Job.objects.filter(created_at__gte=_midnight(run.start), created_at__lt=_midnight(run.end + DAY))
    expected = Q(accepted_at__lte=run.began_at) | Q(sume_job_id=None, cost_micros__gt=0)
    listed = Exists(Finding.objects.filter(reconciliation=run, job=OuterRef("pk")))
    unlisted = in_period.filter(expected, ~listed, pk__gt=int(run.cursor))
    jobs = list(unlisted.only("created_at", "cost_micros").order_by("pk")[:JOBS_PER_STEP])
    spent = _spent_on(jobs)
    Finding.objects.bulk_create(
        Finding(
            reconciliation=run,
            kind=Kind.ONLY_HERE,
            job=job,
            made_at=job.created_at,
            our_micros=None if job.cost_micros is None else spent.get(job.pk, 0),
        )
        for job in jobs
    )
    if len(jobs) < JOBS_PER_STEP:
        run.stage = Stage.DONE
    else:
        run.cursor = str(jobs[-1].pk)


def _spent_on(jobs: Collection[Job]) -> dict[int, int]:
    return dict(LedgerEntry.objects.spending().filter(job__in=jobs).values_list("job").annotate(Sum("micros")))


def _midnight(day: date) -> datetime:
    return datetime(day.year, day.month, day.day, tzinfo=timezone.get_default_timezone())
