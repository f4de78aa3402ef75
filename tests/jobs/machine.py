"""A state machine that does its worst to a few jobs, and then compares our books with Sume's."""

import itertools
import uuid
from collections import Counter
from contextlib import ExitStack, suppress
from functools import partial
from unittest import mock

import httpx
import time_machine
from django.db import transaction
from django.test import override_settings
from django.utils import timezone
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule

from jobs import upstream
from jobs.actions.cancel import cancel, cancel_unsent
from jobs.actions.create import create_jobs
from jobs.actions.quote import Order
from jobs.actions.recheck import recheck
from jobs.actions.resume import resume, resume_sending
from jobs.engine.send import Send
from jobs.engine.watch import cue
from jobs.models import Job, Status
from sumeboard.sandbox import Sandbox
from sumeboard.web.problems import Conflict
from tests.engine import Engine
from tests.jobs.steps import DAY, HOUR

MOST_JOBS = 3
PORTS = (8765, 8766)

LOST = st.sampled_from(["drop", "timeout", "html", "empty", "cut", "internal_error", "idempotency_conflict"])
TRY_LATER = st.sampled_from(["queue_full", "rate_limited", "provider_capacity_exceeded", "unreachable"])
FINAL = st.sampled_from(["insufficient_funds", "unauthorized", "invalid_request", "provider_not_configured"])
# A fault, and whether Sume does the work before it strikes.
REPLIES = st.one_of(
    st.tuples(LOST, st.just(True)),
    st.tuples(LOST, st.just(False)),
    st.tuples(TRY_LATER | FINAL, st.just(False)),
    st.sampled_from([None, ("unknown_state", True)]),
)
READ_FAULTS = st.none() | st.sampled_from(["not_found", "rate_limited", "html", "drop", "unknown_state", "corrupt"])
MISHAPS = ["crash before", "crash after", "freeze before", "freeze after", "stall"]
FATES = st.just("finish") | st.sampled_from(MISHAPS)
SECONDS = st.sampled_from([0.1, 2, 13, 31, 61, 91])
JUMPS = st.sampled_from([601, HOUR - 70, HOUR, DAY])
PROMPTS = st.sampled_from(["a boat", "a slow boat #slow", "#fail", "#empty"])
ANY = st.integers(0, MOST_JOBS - 1)
# Whether Sume shows its list, and for how long it remembers a key. With neither, no client could be safe.
HABITS = st.sampled_from([(True, 0), (False, HOUR), (True, HOUR)])


class BrokenPromise(AssertionError):
    pass


def promise(kept, otherwise):
    if not kept:
        raise BrokenPromise(otherwise)


class Money(RuleBasedStateMachine):
    def __init__(self, creator, manager):
        super().__init__()
        self.creator, self.manager = creator, manager
        self.jobs, self.frozen, self.endings = [], [], {}
        self.resends_accepted, self.abandoned = Counter(), set()
        self.accounts = {}

        self.stack = stack = ExitStack()
        stack.enter_context(transaction.atomic())
        stack.callback(transaction.set_rollback, True)
        self.clock = stack.enter_context(time_machine.travel(timezone.now(), tick=False))
        router = httpx.MockTransport(
            lambda request: self.accounts[request.url.port].transport().handle_request(request)
        )
        client = stack.enter_context(httpx.Client(transport=router))
        stack.enter_context(mock.patch.object(upstream, "http", return_value=client))

    @initialize(
        habits=HABITS, busy=st.booleans(), prompt=PROMPTS, reply=REPLIES, fate=FATES, pause=st.sampled_from([2, HOUR])
    )
    def begin(self, habits, busy, prompt, reply, fate, pause):
        self.last_pause = pause
        self.list_allowed, self.key_memory = habits
        self.use_account(PORTS[0])
        self.sume.switches.running_limit = 0 if busy else 2
        self.create(prompt)
        self.work(reply, None, fate, 0.1)

    def use_account(self, port):
        if port not in self.accounts:
            self.accounts[port] = Sandbox()
            self.accounts[port].switches.update({"list_allowed": self.list_allowed, "render_seconds": 3})
        self.port, self.sume = port, self.accounts[port]
        self.stack.enter_context(override_settings(SUME_API_BASE_URL=f"http://127.0.0.1:{port}"))
        self.engine = Engine(self.clock)

    def pick(self, index):
        return self.jobs[index % len(self.jobs)]

    def charges(self, job_id):
        """A failed job is refunded, and is the one thing that may be sent again."""
        everywhere = [charge for account in self.accounts.values() for charge in account.charges()]
        return [charge for charge in everywhere if charge.key.startswith(str(job_id)) and charge.status != "failed"]

    def perform(self, call):
        if isinstance(call, Send):
            oldest = min((charge.created_at for charge in self.charges(call.job.uuid)), default=None)
            age = timezone.now().timestamp() - oldest if oldest else 0
            for account in self.accounts.values():
                account.switches.remembers_keys = age < self.key_memory
        return call.perform()

    def complete(self, call):
        call.record(self.perform(call))

    def clear_faults(self):
        for account in self.accounts.values():
            account.clear_faults()

    def spoil_reads(self, fault):
        for route in ("status", "job", "list", "cancel", "download") if fault else ():
            self.sume.inject(route, fault)

    @precondition(lambda self: len(self.jobs) < MOST_JOBS)
    @rule(prompt=PROMPTS)
    def create(self, prompt):
        created = create_jobs(self.creator, [Order("aurora-2", {"prompt": prompt})], key=uuid.uuid4().hex)
        self.jobs.append(created.jobs.get().uuid)

    @rule(reply=REPLIES, read_fault=READ_FAULTS, fate=FATES, seconds=SECONDS)
    def work(self, reply, read_fault, fate, seconds):
        """One turn of a slice, which knows nothing of the calls that frozen ones hold."""
        self.clock.shift(seconds)
        # Prices do not move here, so no turn is spent on confirming them.
        Job.objects.filter(status="waiting").update(quoted_at=timezone.now())
        if reply:
            self.sume.inject("submit", reply[0], after=reply[1])
        self.spoil_reads(read_fault)
        for call in [call for work in self.engine.works for call in work.claim([])]:
            match fate:
                case "finish":
                    self.complete(call)
                case "crash after":
                    self.perform(call)
                case "freeze before":
                    self.frozen.append(partial(self.complete, call))
                case "stall":  # long enough for another slice to look the job up, but not to void the call
                    self.work_for_a_while(None, None, "finish", 13)
                    self.complete(call)
                case "freeze after":
                    self.frozen.append(partial(call.record, self.perform(call)))
        self.clear_faults()

    @rule(reply=REPLIES, read_fault=READ_FAULTS, fate=FATES, seconds=SECONDS | JUMPS)
    def work_for_a_while(self, reply, read_fault, fate, seconds):
        """Two turns, as a look-up in the first may clear a resend in the second."""
        self.work(None, read_fault, "finish", seconds)
        self.work(reply, read_fault, fate, 2)

    @precondition(lambda self: self.frozen)
    @rule(index=ANY, reply=REPLIES)
    def wake(self, index, reply):
        self.clock.shift(0.1)
        if reply:
            self.sume.inject("submit", reply[0], after=reply[1])
        self.frozen.pop(index % len(self.frozen))()
        self.clear_faults()

    @rule(seconds=JUMPS)
    def jump(self, seconds):
        self.clock.shift(seconds)

    @rule(change=st.sampled_from(["slots", "list", "account"]))
    def change_sume(self, change):
        switches = self.sume.switches
        if change == "slots":
            switches.running_limit = 0 if switches.running_limit else 2
        elif change == "list" and self.key_memory:
            switches.list_allowed = not switches.list_allowed
        elif change == "account":
            self.use_account(sum(PORTS) - self.port)

    @rule(index=ANY)
    def webhook(self, index):
        cue(Job.objects.filter(uuid=self.pick(index)))

    @rule(index=ANY, fault=READ_FAULTS)
    def check_status(self, index, fault):
        submits = self.sume.calls["submit"]
        self.spoil_reads(fault)
        recheck(self.creator, self.pick(index))
        self.clear_faults()
        promise(self.sume.calls["submit"] == submits, "Check status sent a job.")

    @rule(index=ANY, accept_charge=st.booleans(), fault=READ_FAULTS)
    def cancel(self, index, accept_charge, fault):
        job = Job.objects.get(uuid=self.pick(index))
        if accept_charge and job.needs_consent:
            self.abandoned.add(job.uuid)
        self.spoil_reads(fault)
        with suppress(Conflict):
            cancel(self.manager, job.uuid, accept_charge=accept_charge)
        self.clear_faults()

    @rule(index=ANY, accept_charge=st.booleans())
    def resume(self, index, accept_charge):
        job = Job.objects.get(uuid=self.pick(index))
        self.resends_accepted[job.uuid] += accept_charge and job.needs_consent
        with suppress(Conflict):
            resume(self.manager, job.uuid, accept_charge=accept_charge)

    @rule(cancel_first=st.booleans())
    def resume_everything(self, cancel_first):
        if cancel_first:
            cancel_unsent(self.manager)
        resume_sending(self.manager)

    @invariant()
    def promises_are_kept(self):
        for job in Job.objects.all():
            charges, resends = self.charges(job.uuid), self.resends_accepted[job.uuid]
            promise(len(charges) <= 1 + resends, "A job was charged twice.")
            promise(self.endings.get(job.uuid, job.status) == job.status, "A job left a terminal status.")
            if job.terminal:
                self.endings[job.uuid] = job.status
            if job.status in (Status.CANCELED, Status.FAILED) and not resends and job.uuid not in self.abandoned:
                promise(all(charge.status == "canceled" for charge in charges), "A paid job was given up.")

    def loose_ends(self):
        for job in Job.objects.prefetch_related("assets"):
            charges = self.charges(job.uuid)
            if self.resends_accepted[job.uuid]:  # which writes off the earlier send
                charges = [charge for charge in charges if charge.id == job.sume_job_id]
            if (job.needs_consent or job.abandoned) and not charges:
                continue
            paid = [charge for charge in charges if charge.status == "completed" and "#empty" not in charge.prompt]
            if not job.terminal or any(charge.ended_at is None for charge in charges):
                yield f"A job is stuck as {job.status}."
            elif [output.archived for output in job.outputs] != [True] * len(paid):
                yield "A paid result was not collected."
            elif job.cost_is_estimate or job.cost_micros != sum(charge.captured_cents for charge in charges) * 10_000:
                yield "Our cost is not Sume's."

    def recover(self):
        """The faults stop. The engine must put everything right, under each account that was used."""
        self.work_for_a_while(None, None, "finish", self.last_pause)
        while self.frozen:
            self.wake(0, None)
        for account in self.accounts.values():
            account.switches.update({"list_allowed": True, "running_limit": 2})
        self.list_allowed = True
        resume_sending(self.manager)
        self.promises_are_kept()
        pauses = [61, 61, 91, 601, HOUR, HOUR]
        for port, seconds in itertools.product(list(self.accounts) * 3, pauses):
            if not any(self.loose_ends()):
                return
            if port != self.port:
                self.use_account(port)
            self.work(None, None, "finish", seconds)
            for job in Job.objects.filter(uuid__in=self.abandoned, sume_job_id=None, due_at=None):
                recheck(self.creator, job.uuid)  # The engine gave up on it after a day without the list.
            resume_sending(self.manager)
            self.promises_are_kept()
        promise(not (loose_ends := list(self.loose_ends())), " ".join(loose_ends))

    def teardown(self):
        with self.stack:
            if self.jobs:
                self.recover()
