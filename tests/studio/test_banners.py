import pytest
from django.utils import timezone

from jobs import money
from jobs.models import Asset, Heartbeat, Job, Queue, Status
from tests.studio.pages import HTMX, shown, toast


@pytest.fixture
def held(make_job, engine, sandbox):
    sandbox.switches.balance_usd_micros = 0
    job = make_job()
    engine.run(2)
    return job


def test_a_pause_says_what_waits_and_offers_resume_only_to_managers(designer, browse, manager, held):
    banner = designer.get("/refresh/").text

    assert f"1 job waits, needing {money.as_text(held.reserved_micros)}" in banner
    assert "/resume/" not in banner
    assert designer.post("/resume/", {"cancel_waiting": "on"}).status_code == 403
    assert Job.objects.get().status == Status.HELD
    assert "/resume/" in browse(manager).get("/refresh/").text


def test_resume_waits_for_a_top_up_and_then_charges_once(browse, manager, held, engine, sandbox):
    producer = browse(manager)
    assert "Top up first" in producer.post("/resume/", headers=HTMX).text

    sandbox.switches.balance_usd_micros = 10 * money.DOLLAR
    producer.post("/resume/")

    engine.finish(held)
    assert (held.status, len(sandbox.charges())) == (Status.COMPLETED, 1)


def test_waiting_work_can_be_canceled_first(browse, manager, held, engine, sandbox):
    response = browse(manager).post("/resume/", {"cancel_waiting": "on"}, headers=HTMX)

    assert toast(response) == "Canceled 1 waiting job, free of charge. Sending has resumed."
    engine.finish(held)
    assert (held.status, sandbox.charges()) == (Status.CANCELED, [])


def test_a_stale_resume_dialog_cancels_nothing(browse, manager, make_job):
    make_job()

    assert browse(manager).post("/resume/", {"cancel_waiting": "on"}).status_code == 409
    assert Job.objects.get().status == Status.WAITING


def test_stopped_workers_and_a_full_disk_come_and_go_with_refreshes(designer, make_job, engine):
    engine.finish(make_job())
    page = designer.get("/")
    assert "The workers have stopped" in page.text
    assert designer.get("/refresh/", shown(page)).status_code == 204

    Heartbeat.objects.bulk_create(Heartbeat(queue=queue, name="host", beat_at=timezone.now()) for queue in Queue)
    Asset.objects.update(copy_due_at=timezone.now(), awaits_space=True)

    banners = designer.get("/refresh/", shown(page)).text
    assert "The workers have stopped" not in banners
    assert "disk is full" in banners
