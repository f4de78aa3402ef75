import threading
import uuid
from types import SimpleNamespace

import pytest
from django.db import OperationalError
from django_q.models import OrmQ

from jobs.engine import leases, slices, workers
from jobs.engine.calls import Call
from jobs.engine.job_work import JobWork
from jobs.models import Lease, Queue

pytestmark = pytest.mark.django_db


class Errand(Call):
    def __init__(self, perform=lambda: "done"):
        self.action, self.outcome = perform, None

    def perform(self):
        return self.action()

    def record(self, outcome):
        self.outcome = outcome


class Errands:
    threads = 4
    taking_seconds, draining_seconds = JobWork.taking_seconds, JobWork.draining_seconds

    def __init__(self, *calls, pending=lambda: False):
        self.calls, self.pending = list(calls), pending

    def is_pending(self):
        return bool(self.calls) or self.pending()

    def claim(self, under_way):
        while self.calls:
            yield self.calls.pop(0)

    def renew(self, under_way):
        pass


@pytest.fixture
def elapsed(monkeypatch):
    """The slice's stopwatch, which gains a second with each of its ticks."""
    watch, wait = SimpleNamespace(seconds=0), slices.wait

    def tick(futures, _, return_when):
        watch.seconds += 1
        return wait(futures, 0.01, return_when)

    monkeypatch.setattr(slices, "time", SimpleNamespace(monotonic=lambda: watch.seconds, sleep=lambda _: None))
    monkeypatch.setattr(slices, "wait", tick)
    return watch


@pytest.fixture
def gate():
    gate = threading.Event()
    yield gate
    gate.set()


def run(work):
    slices.Slice(Queue.JOBS, work).run()


def test_a_call_that_only_waits_is_cut_short_when_the_slice_ends(elapsed, gate):
    waiting = Errand(gate.wait)
    waiting.cut_short = gate.set
    run(Errands(waiting))
    assert waiting.outcome is True


def test_a_lease_has_one_holder_until_it_lapses(clock):
    first, second = uuid.uuid4(), uuid.uuid4()
    assert [leases.take(Queue.JOBS, holder) for holder in (first, second)] == [True, False]
    clock.shift(leases.LEASE_SECONDS)
    assert leases.take(Queue.JOBS, second)
    leases.release(Queue.JOBS, first)
    assert [leases.renew(Queue.JOBS, holder) for holder in (first, second)] == [False, True]


def test_a_slice_without_the_lease_takes_no_work(elapsed):
    leases.take(Queue.JOBS, uuid.uuid4())
    run(work := Errands(Errand()))
    assert len(work.calls) == 1


def test_a_slice_that_lost_its_lease_stops_and_leaves_the_new_holder_alone(elapsed):
    successor, errand = uuid.uuid4(), Errand()
    errand.record = lambda _: Lease.objects.update(holder=successor)
    run(Errands(errand, pending=lambda: True))
    assert elapsed.seconds < Errands.taking_seconds
    assert (Lease.objects.get().holder, OrmQ.objects.count()) == (successor, 0)


def test_a_slice_with_nothing_left_ends_early_and_has_no_successor(elapsed):
    run(Errands(errand := Errand()))
    assert elapsed.seconds < Errands.taking_seconds
    assert (errand.outcome, Lease.objects.get().holder, OrmQ.objects.count()) == ("done", None, 0)


def test_a_slice_hands_over_and_ends_within_55_seconds_though_a_call_hangs(elapsed, gate):
    run(Errands(Errand(gate.wait), pending=lambda: True))
    assert 50 <= elapsed.seconds <= 55
    assert (Lease.objects.get().holder, OrmQ.objects.count()) == (None, 1)


@pytest.mark.parametrize("summons_fails", [False, True])
def test_calls_under_way_are_recorded_after_the_hand_over(elapsed, gate, monkeypatch, summons_fails):
    def summon(queue):
        gate.set()
        if summons_fails:
            raise OperationalError("database is locked")

    monkeypatch.setattr(leases, "summon", summon)
    run(Errands(errand := Errand(gate.wait), pending=lambda: True))
    assert errand.outcome is True


def test_a_call_that_raises_does_not_stall_the_others(elapsed, caplog):
    unrecordable, last = Errand(), Errand()
    unrecordable.record = lambda _: 1 / 0
    run(Errands(Errand(lambda: 1 / 0), unrecordable, last))
    assert (last.outcome, caplog.text.count("Errand failed")) == ("done", 2)


def test_a_stop_request_cuts_the_drain_short(elapsed, gate, monkeypatch):
    monkeypatch.setattr(slices, "stop_requested", SimpleNamespace(value=False))
    run(Errands(Errand(gate.wait), Errand(workers.request_stop), pending=lambda: True))
    assert elapsed.seconds < Errands.taking_seconds


def test_the_watchdog_replaces_a_dead_slice_once_and_only_for_pending_work(make_job, clock):
    workers.watchdog()
    make_job()
    leases.take(Queue.JOBS, uuid.uuid4())
    queued = []
    for seconds in (0, leases.LEASE_SECONDS, 1, leases.SUMMONS.total_seconds()):
        clock.shift(seconds)
        workers.watchdog()
        queued.append(OrmQ.objects.filter(key=Queue.JOBS).count())
    assert queued == [0, 1, 1, 2]


def test_workers_are_alive_only_while_both_queues_beat(clock):
    alive = []
    for queue in workers.QUEUES:
        workers.heartbeat(queue)
        alive.append(workers.workers_alive())
    clock.shift(31)
    assert [*alive, workers.workers_alive()] == [False, True, False]
