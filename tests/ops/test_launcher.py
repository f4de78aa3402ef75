import os
import signal
import socket
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import httpx
import pytest

from sumeboard.asgi import THREADS
from tests.ops.helpers import api, charges, children_of, generate, members_of, refusal, wait_for_delivery
from tests.ops.impatient_settings import WORKER_PATIENCE_SECONDS
from tests.site import free_port, until

IMPATIENT = {"DJANGO_SETTINGS_MODULE": "tests.ops.impatient_settings", "PYTHONPATH": str(Path(__file__).parents[2])}


@pytest.mark.parametrize("stop", [signal.SIGTERM, signal.SIGINT, signal.SIGKILL], ids=lambda stop: stop.name)
def test_every_process_ends_with_the_launcher(site, stop):
    site.start()
    groups = children_of(site.process.pid)
    assert len(groups) == 4

    site.process.send_signal(stop)

    assert site.process.wait() == (-stop if stop == signal.SIGKILL else 0)
    until(lambda: not members_of(groups), "every process to end")
    assert "Traceback" not in site.output()


def test_killed_children_are_replaced_and_their_job_is_charged_once(site, token):
    site.start()
    groups = children_of(site.process.pid)
    with api(site, token) as client:
        job = generate(client, "outlives every process")
        until(lambda: client.get(f"/jobs/{job}").json()["sume_job_id"], "Sume to accept the job")

    for leader in groups:
        os.kill(leader, signal.SIGKILL)

    until(lambda: not members_of(groups), "what they left behind to be killed")
    with api(site, token) as client:
        wait_for_delivery(client, [job])
    assert len(charges(site)) == 1


def test_wedged_clusters_and_frozen_servers_are_replaced(site, token):
    site.env |= IMPATIENT
    site.start()
    groups = children_of(site.process.pid)

    for leader in groups:
        sentinels = children_of(leader)
        for sentinel in sentinels:
            # One of them dies holding the lock on the cluster's task queue, and their successors wait for it for ever.
            for worker in children_of(sentinel):
                os.kill(worker, signal.SIGKILL)
        if not sentinels:
            os.kill(leader, signal.SIGSTOP)

    until(lambda: not members_of(groups), "all four to be replaced")
    with api(site, token) as client:
        wait_for_delivery(client, [generate(client, "after the thaw")])
    assert site.output().count("no sign of life") >= 4


def test_a_web_server_whose_threads_are_all_at_work_is_left_alone(site, token):
    site.env |= IMPATIENT
    site.start("--only", "web")
    long_enough = time.monotonic() + 1.5 * WORKER_PATIENCE_SECONDS

    def slowly():
        while time.monotonic() < long_enough:
            yield b" "
            time.sleep(0.2)
        yield b"{}"

    with api(site, token) as client, ThreadPoolExecutor(THREADS) as senders:
        answers = list(senders.map(lambda _: client.post("/quotes", content=slowly()), range(THREADS)))

    assert {answer.status_code for answer in answers} == {422}
    assert "web server" not in site.output()


def test_a_busy_port_gets_one_line(site):
    with socket.create_server(("127.0.0.1", site.port)):
        assert "choose another --port" in refusal(site.run("up", "--port", str(site.port)))


def test_the_sandbox_moves_when_its_port_has_been_taken(site):
    port = free_port()
    (site.folder / "data/sandbox/sandbox-port").write_text(str(port))

    with socket.create_server(("127.0.0.1", port)):
        site.start()

    assert not site.sandbox_url.endswith(f":{port}")
    assert not charges(site)


def test_going_live_leaves_practice_data_behind_and_health_needs_workers(site):
    site.env |= {"SUME_API_KEY": "sume_live_example", "SUME_API_BASE_URL": f"http://127.0.0.1:{free_port()}"}

    site.start("--only", "web")

    assert "stay behind" in site.output()
    assert "one-time link" in site.output()
    health = httpx.get(f"{site.url}/healthz", trust_env=False)
    assert (health.status_code, health.json()) == (503, {"status": "workers_stopped"})
    assert "sume_live_example" not in site.output()
