"""Many jobs under one key, registered one by one, so that a call which is cut short can simply be made again.

A scene's idempotency key is the run key plus its position. Those submissions are the run's only record.
"""

import time
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from django.db import IntegrityError

from jobs import budgeting
from jobs.actions import wait
from jobs.actions.access import project_to_bill
from jobs.actions.create import Consent, fingerprint_of, submit
from jobs.actions.quote import Order, quote
from jobs.models import Job, Submission
from sumeboard.accounts.actor import Actor
from sumeboard.web.problems import Conflict, Invalid, Problem

MOST_SCENES = 50
LONGEST_RUN_KEY = 200

Outcome = Literal["created", "existing", "refused", "not_reached"]


@dataclass(frozen=True)
class Result:
    outcome: Outcome
    job: Job | None = None
    refusal: Problem | None = None


class RunDiffers(Conflict):
    code = "idempotency_conflict"


class OutOfTime(Exception):
    pass


class Run:
    """`recall`, `register`, then `report`. Another thread may `stop` it and report while `register` waits for Sume."""

    def __init__(
        self,
        actor: Actor,
        key: str,
        orders: Sequence[Order],
        project_id: int | None,
        max_micros: int | None,
        seconds: float,
    ) -> None:
        if not (0 < len(key) <= LONGEST_RUN_KEY and key.isprintable()):
            raise Invalid({"run_key": f"Give 1 to {LONGEST_RUN_KEY} printable characters."})
        if not 0 < len(orders) <= MOST_SCENES:
            raise Invalid({"scenes": f"Give 1 to {MOST_SCENES} scenes."})
        self.actor, self.orders, self.project_id, self.max_micros = actor, orders, project_id, max_micros
        self._deadline = time.monotonic() + seconds
        self._keys = [f"{key}/scene/{position}" for position in range(MOST_SCENES)]
        self._fingerprints = [fingerprint_of(["scene", order.model, order.input]) for order in orders]
        self._created: set[int] = set()
        self._refusals: dict[int, Problem] = {}

    def recall(self) -> dict[int, Job]:
        """The jobs that this key has registered, by position. Refuses a call that does not match them."""
        rows = Job.objects.filter(submission__user=self.actor.user, submission__key__in=self._keys)
        jobs = {self._keys.index(job.submission.key): job for job in rows.for_display().select_related("submission")}
        projects = {job.project_id for job in jobs.values()}
        if self.actor.projects().filter(pk__in=projects).count() < len(projects):
            raise RunDiffers("This run key was already used in a project that you cannot see.")
        billed = {job.submission.project_id for job in jobs.values()}
        if self.project_id is not None and billed - {self.project_id}:
            raise RunDiffers("This run key was already used in another project.")
        if differences := self._differences(jobs):
            raise RunDiffers(
                "This run key was already used for different scenes. Send them as they were registered. "
                "To make new scenes, send those alone under a new key.",
                fields=differences,
            )
        return jobs

    def register(self) -> None:
        """Store each missing scene, in order. One that is refused does not hold back the rest."""
        jobs = self.recall()
        earlier = next((job.submission.project_id for job in jobs.values()), None)
        self.project_id = earlier or project_to_bill(self.actor, self.project_id).pk
        for position in sorted(set(range(len(self.orders))) - jobs.keys()):
            try:
                self._store(position)
            except OutOfTime:
                return
            except IntegrityError:
                if position not in self.recall():  # Or else a twin of this call got there first.
                    raise
            except RunDiffers:
                raise
            except Problem as refusal:
                self._refusals[position] = refusal

    def stop(self) -> None:
        """Nothing more is stored."""
        self._deadline = 0

    def report(self) -> list[Result]:
        jobs = self.recall()
        return [self._result(position, jobs.get(position)) for position in range(len(self.orders))]

    def _store(self, position: int) -> None:
        self._check_time()
        project = project_to_bill(self.actor, self.project_id)
        priced = quote(self.actor, [self.orders[position]])
        with budgeting.reserving():
            # Again, because another call under this key may have registered scenes meanwhile.
            if position in (jobs := self.recall()):
                return
            key, fingerprint = self._keys[position], self._fingerprints[position]
            submission = Submission(user=self.actor.user, key=key, fingerprint=fingerprint, project=project)
            submit(self.actor, submission, priced, max_micros=self._left(jobs), consent=Consent.IMPLIED)
            # Last, so that a job is never stored after an answer that did not list it.
            self._check_time()
        self._created.add(position)

    def _check_time(self) -> None:
        if time.monotonic() >= self._deadline or wait.stopping.is_set():
            raise OutOfTime

    def _left(self, jobs: dict[int, Job]) -> int | None:
        if self.max_micros is None:
            return None
        return max(self.max_micros - sum(job.quote_micros or job.reserved_micros for job in jobs.values()), 0)

    def _differences(self, jobs: dict[int, Job]) -> dict[str, str]:
        asked = dict(enumerate(self._fingerprints))
        return {
            f"scenes.{position}": f"This {'differs from' if position in asked else 'is missing, but is'} job {job}."
            for position, job in sorted(jobs.items())
            if asked.get(position) != job.submission.fingerprint
        }

    def _result(self, position: int, job: Job | None) -> Result:
        if job:
            return Result("created" if position in self._created else "existing", job)
        refusal = self._refusals.get(position)
        return Result("refused" if refusal else "not_reached", refusal=refusal)
