import re

import httpx

from tests.ops.helpers import api, charges, generate


def failures(done):
    return dict(re.findall(r"FAIL  (.{11}) (.*)", done.stdout))


def control(site, what, **body):
    httpx.post(f"{site.sandbox_url}/sandbox/{what}", json=body, trust_env=False).raise_for_status()


def test_it_spends_only_after_a_yes_and_then_reports_both_jobs(site):
    site.start()

    declined = site.run("doctor", "--spend")
    assert declined.returncode == 0, declined.stdout + declined.stderr
    assert re.search(r"Spend \$\d.*Nothing was spent", declined.stdout)
    assert not charges(site)

    control(site, "faults", route="submit", fault="drop", after=True)
    report = site.run("doctor", "--spend", answer="y\n")

    assert [charge["status"] for charge in charges(site)] == ["completed", "completed"]
    assert re.search(r"Slice 1 +\d+\.\d s", report.stdout)
    assert "First back" in report.stdout
    assert report.stdout.count("once, under its key") == 2
    assert [subject.strip() for subject in failures(report)] == ["Answers"]
    assert "Whether a job exists is unknown" in report.stdout


def test_each_failure_comes_with_its_fix_and_stops_the_spending(site):
    site.start()
    control(site, "switches", balance_usd_micros=0, list_allowed=False)

    done = site.run("doctor", "--spend", answer="y\n")

    balance, job_list = failures(done).values()
    assert "Top up" in balance
    assert "SUME_API_KEY" in job_list
    assert done.returncode == 1
    assert not charges(site)


def test_hosted_waiting_brings_a_job_home_before_its_poll_and_is_checked(site, token):
    site.env["SUME_MCP_URL"] = "http://127.0.0.1/mcp"  # Without a key, any address stands for the sandbox's.
    site.start()
    control(site, "switches", list_allowed=False, poll_hint=60, render_seconds=2)
    for error in ("wait_canceled", "wait_deadline_exceeded"):
        control(site, "faults", route="jobs_wait", fault=error)

    with api(site, token) as client:
        job_id = generate(client, "a kite")
        wait = client.post("/jobs/wait", json={"ids": [job_id], "timeout_seconds": 55}).json()

    assert [job["status"] for job in wait["jobs"]] == ["completed"]
    calls = httpx.get(f"{site.sandbox_url}/sandbox/calls", trust_env=False).json()
    assert (calls["submit"], calls["status"], len(charges(site))) == (1, 1, 1)
    assert calls["jobs_wait"] >= 3
    assert "ok    Hosted wait" in site.run("doctor").stdout
    assert "Traceback" not in site.output()
