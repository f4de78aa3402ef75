"""The django-q2 tasks, and what the launcher needs to keep them running."""

import logging
import time
from collections.abc import Callable
from contextlib import suppress
from datetime import datetime, timedelta

from django.db.models import Max
from django.utils import timezone
from django_q.models import Failure, OrmQ, Schedule
from django_q.tasks import async_task

from jobs import storage, upstream
from jobs.engine import balance, catalogue, leases, slices
from jobs.engine.calls import Work
from jobs.engine.file_work import FileWork
from jobs.engine.job_work import JobWork
from jobs.models import Heartbeat, Job, Queue, Quote
from jobs.sume import SumeError
from sumeboard.accounts import inbox

logger = logging.getLogger("jobs")

QUEUES = tuple(Queue.values)
WORK: dict[Queue, Callable[[], Work]] = {Queue.JOBS: JobWork, Queue.FILES: FileWork}
SILENCE = timedelta(seconds=30)
SLOW_AFTER = {"image": timedelta(minutes=3), "video": timedelta(minutes=15)}
START_UP_SECONDS = 15
KEEP_RECORDS = timedelta(days=7)
EVERY_MINUTES = {
    "watchdog": 1,
    "mark_slow_jobs": 1,
    "refresh_catalogue": 10,
    "refresh_balance": 10,
    "send_emails": 1,
    "tidy_up": 60,
}


def run_slice(name: str) -> None:
    queue = Queue(name)
    slices.Slice(queue, WORK[queue]()).run()


def watchdog() -> None:
    """Replace a slice that died."""
    for queue, work in WORK.items():
        if work().is_pending():
            leases.summon(queue)


def mark_slow_jobs() -> None:
    """Our clock may call a job slow, but only Sume may call it failed."""
    for kind, usual in SLOW_AFTER.items():
        late = Job.objects.at_sume().filter(kind=kind, is_slow=False, accepted_at__lt=timezone.now() - usual)
        late.touch(is_slow=True)


def start_up() -> None:
    """The sandbox, or the network, may come up a few seconds after the workers do."""
    sume = upstream.sume().within(START_UP_SECONDS)
    for _ in range(START_UP_SECONDS):
        with suppress(SumeError):
            catalogue.refresh(sume)
            refresh_balance()
            return
        if slices.stop_requested.value:
            return
        time.sleep(1)
    logger.warning("Sume's catalogue could not be read. `sumeboard doctor` can say why.")


def refresh_catalogue() -> None:
    try:
        catalogue.refresh(upstream.sume())
    except SumeError as error:
        logger.warning("The catalogue was not refreshed. %s", error.message)


def refresh_balance() -> None:
    with suppress(SumeError):
        balance.refresh(upstream.sume())


def send_emails() -> None:
    inbox.send_emails()


def tidy_up() -> None:
    long_ago = timezone.now() - KEEP_RECORDS
    Failure.objects.filter(stopped__lt=long_ago).delete()
    Heartbeat.objects.filter(beat_at__lt=long_ago).delete()
    Quote.objects.filter(quoted_at__lt=long_ago).delete()
    storage.clear_abandoned()


def heartbeat(name: str) -> None:
    leases.beat(Queue(name))


def install_schedules() -> None:
    for task, minutes in EVERY_MINUTES.items():
        timing = {"func": f"{__name__}.{task}", "schedule_type": Schedule.MINUTES, "minutes": minutes}
        Schedule.objects.update_or_create(name=task, defaults=timing | {"cluster": Queue.JOBS.value})
    async_task(f"{__name__}.start_up", cluster=Queue.JOBS.value)


def request_heartbeat(queue: str) -> None:
    # Any task still in the queue would be ahead of this one, and a stopped cluster must not collect them.
    if not OrmQ.objects.filter(key=queue, lock__lte=timezone.now()).exists():
        async_task(f"{__name__}.heartbeat", queue, cluster=queue)


def last_heartbeat(queue: str, name: str) -> datetime | None:
    latest: datetime | None = Heartbeat.objects.filter(queue=queue, name=name).aggregate(at=Max("beat_at"))["at"]
    return latest


def workers_alive() -> bool:
    alive = Heartbeat.objects.filter(beat_at__gte=timezone.now() - SILENCE).values_list("queue", flat=True)
    return set(alive) >= set(QUEUES)


def request_stop() -> None:
    slices.stop_requested.value = True
