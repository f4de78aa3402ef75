"""Makes a batch's items, each at most once unless someone deliberately has it made again."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence, Set
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import count, product

from django.db.models import F, Q

from jobs import budgeting, references
from jobs.actions.access import project_to_bill
from jobs.actions.create import Consent, find_repeat, fingerprint_of, submit
from jobs.actions.quote import Checked, Priced, price
from jobs.bulk import insert_rows
from jobs.models import Batch, Job, Status, Submission
from jobs.models.jobs import JobQuerySet
from sumeboard.accounts.actor import Actor
from sumeboard.accounts.models import Project
from sumeboard.sheets.models import Alias, Item
from sumeboard.sheets.models.items import has_result

Identity = tuple[str, int]
LOOKED_UP_AT_ONCE = 900
CANCELED_FOR_FREE = Q(job__status=Status.CANCELED, job__cost_micros=0)


@dataclass(frozen=True)
class Payment:
    """One press of a paying button, or one API call."""

    key: str
    max_micros: int | None = None
    consent: Consent = Consent.IMPLIED


@dataclass(frozen=True)
class Planned:
    order: Checked
    fingerprint: str
    take: int
    item: Item | None

    @property
    def identity(self) -> Identity:
        return self.fingerprint, self.take

    @property
    def is_new(self) -> bool:
        """Whether running it would be charged."""
        return _needs_making(self.item)


def fingerprint(order: Checked) -> str:
    """An upload counts by its content, so dropping the same photos again changes nothing."""
    checksums = {asset.handle: asset.sha256 for asset in order.assets if not asset.job_id}
    return fingerprint_of([order.model.pk, references.substitute(order.input, checksums)])


def plan(batch: Batch | None, orders: Sequence[Checked]) -> list[Planned]:
    """Match orders to what the batch already has. Identical ones are successive takes, so their order is no matter."""
    takes = defaultdict[str, Iterator[int]](lambda: count(1))
    asked = [(digest, next(takes[digest])) for digest in map(fingerprint, orders)]
    made = _items_of(batch, set(asked)) if batch else {}
    return [Planned(order, *identity, made.get(identity)) for order, identity in zip(orders, asked, strict=True)]


def still_asked_for(batch: Batch, planned: Sequence[Planned]) -> set[int]:
    """The ids of the items that `planned` asks for, as they were first made or as they were redone."""
    digests = {one.fingerprint for one in planned}
    aliases = Alias.objects.filter(item__batch=batch).values_list("item", "fingerprint")
    return {one.item.pk for one in planned if one.item} | {pk for pk, digest in aliases if digest in digests}


def price_new(planned: Sequence[Planned]) -> dict[Identity, Priced]:
    """May ask Sume, so call it before the transaction in which you `run`."""
    new = [one for one in planned if one.is_new]
    return dict(zip([one.identity for one in new], price([one.order for one in new]), strict=True))


def run(
    actor: Actor,
    batch: Batch,
    wanted: dict[Identity, Priced],
    payment: Payment,
    *,
    purpose: str = "run",
    retrying: Set[int] = frozenset(),
    asked: Set[Identity] = frozenset(),
) -> dict[Identity, Item]:
    """Make those of `wanted` that the batch still lacks, all or none, and return all of its items.

    `purpose` tells one request from another, so that a key which was used for something else is refused.
    An item whose latest job is among `retrying` counts as lacking. `asked` is all that the version asks for.
    """
    with _paying(actor, batch, payment, purpose) as submission:
        items = _items_of(batch, asked)
        had = {identity for identity, item in items.items() if not (_needs_making(item) or item.job_id in retrying)}
        lacking = {identity: order for identity, order in wanted.items() if identity not in had}
        if not (submission and lacking):
            return items
        work = [
            (items.get((digest, take)) or Item(fingerprint=digest, take=take), order)
            for (digest, take), order in lacking.items()
        ]
        _make(actor, submission, work, payment)
        return _items_of(batch, asked)


def was_paid(actor: Actor, batch: Batch, payment: Payment, purpose: str) -> bool:
    """Whether this press is a repeat of a `run`."""
    return find_repeat(actor, payment.key, _request(batch, purpose), batch.project_id) is not None


def made_elsewhere(project: Project, batch: Batch | None, wanted: Set[Identity]) -> dict[Batch, int]:
    """How many of `wanted` each of the project's other batches has made, or is making."""
    in_vain = Q(job__status__in=(Status.FAILED, Status.CANCELED))
    own = Item.objects.filter(~in_vain, batch__project=project).values_list("batch", "fingerprint", "pk")
    redone = Alias.objects.filter(~in_vain, item__batch__project=project).values_list(
        "item__batch", "fingerprint", "item"
    )
    digests, made = list({digest for digest, _ in wanted}), set[tuple[int, str, int]]()
    for start, rows in product(range(0, len(digests), LOOKED_UP_AT_ONCE), (own, redone)):
        made.update(rows.filter(fingerprint__in=digests[start : start + LOOKED_UP_AT_ONCE]))
    takes = Counter((pk, digest) for pk, digest, _ in made)
    counts = Counter(pk for (pk, digest), most in takes.items() for take in range(most) if (digest, take + 1) in wanted)
    return {other: counts[other.pk] for other in Batch.objects.filter(pk__in=counts) if other != batch}


def unsent_besides(actor: Actor, batch: Batch, planned: Sequence[Planned]) -> JobQuerySet:
    """The batch's jobs that the actor could cancel for free, and that none of `planned` needs."""
    asked, unsent = {one.identity for one in planned}, batch.jobs.unsent().controlled_by(actor)
    needed = {item.job_id for identity, item in _items_of(batch, asked).items() if identity in asked}
    waiting = Item.objects.filter(batch=batch, job__in=unsent).values_list("job", flat=True)
    return Job.objects.filter(pk__in=set(waiting) - needed)


def remake(
    actor: Actor, batch: Batch, again: Sequence[tuple[Item, Priced]], payment: Payment, *, purpose: str = "remake"
) -> list[Job]:
    """Give items a new job each, in the same cells. One that has had a new job since it was read is left alone."""
    digests = {item: fingerprint(order) for item, order in again}
    with _paying(actor, batch, payment, purpose) as submission:
        latest = dict(Item.objects.filter(batch=batch, job__ended_at__isnull=False).values_list("pk", "job"))
        untouched = [(item, order) for item, order in again if latest.get(item.pk) == item.job_id]
        if not (submission and untouched):
            return []
        jobs = _make(actor, submission, untouched, payment)
        aliases = [
            {"item_id": item.pk, "job_id": job.pk, "fingerprint": digests[item]}
            for (item, _), job in zip(untouched, jobs, strict=True)
            if digests[item] != item.fingerprint
        ]
        insert_rows(Alias(), aliases)
        return jobs


@contextmanager
def _paying(actor: Actor, batch: Batch, payment: Payment, purpose: str) -> Iterator[Submission | None]:
    """Keeps others from adding to the batch. Yields the submission to make, or None if this press is a repeat."""
    project = project_to_bill(actor, batch.project_id)
    request = _request(batch, purpose)
    with budgeting.reserving():
        Batch.objects.select_for_update().get(pk=batch.pk)
        repeat = find_repeat(actor, payment.key, request, project.pk)
        yield (
            None
            if repeat
            else Submission(user=actor.user, key=payment.key, fingerprint=request, project=project, batch=batch)
        )


def _request(batch: Batch, purpose: str) -> str:
    return fingerprint_of([purpose, str(batch.uuid)])


def _make(actor: Actor, submission: Submission, work: Sequence[tuple[Item, Priced]], payment: Payment) -> list[Job]:
    jobs = submit(
        actor, submission, [order for _, order in work], max_micros=payment.max_micros, consent=payment.consent
    )
    new, earlier = list[dict[str, object]](), list[dict[str, object]]()
    for (item, _), job in zip(work, jobs, strict=True):
        (earlier if item.pk else new).append({"fingerprint": item.fingerprint, "take": item.take, "job_id": job.pk})
    shared, identity = Item(batch_id=submission.batch_id), ["batch_id", "fingerprint", "take"]
    insert_rows(shared, new)
    insert_rows(shared, earlier, unique_fields=identity, update_fields=["job_id", "retouched_id"])
    links = Item.objects.filter(job__submission=submission).values("job_id", item_id=F("pk"))
    insert_rows(Item.jobs.through(), list(links))
    return jobs


def _items_of(batch: Batch, asked: Set[Identity]) -> dict[Identity, Item]:
    """By all that each stands for. An item that was redone as something else is also the first missing take of that."""
    # A job that was canceled for free made nothing, so its item may be run after all, unless that was a redo.
    is_unmade = Q(CANCELED_FOR_FREE, ~has_result(), retouched=None)
    items = Item.objects.filter(batch=batch).annotate(is_unmade=is_unmade).in_bulk()
    found: dict[Identity, Item] = {(item.fingerprint, item.take): item for item in items.values()}

    aliases = Alias.objects.filter(item__batch=batch).exclude(CANCELED_FOR_FREE).values_list("item", "fingerprint")
    redone = [(items[pk], digest) for pk, digest in sorted(set(aliases)) if not _needs_making(items.get(pk))]
    takes = defaultdict[str, Iterator[int]](lambda: count(1))
    # Those that keep a cell under their first request come last, so that two cells share an item only if they must.
    for item, digest in sorted(redone, key=lambda pair: (pair[0].fingerprint, pair[0].take) in asked):
        found[digest, next(take for take in takes[digest] if _needs_making(found.get((digest, take))))] = item
    return found


def _needs_making(item: Item | None) -> bool:
    return item is None or bool(vars(item)["is_unmade"])
