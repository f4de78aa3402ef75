import subprocess
import uuid
from contextlib import contextmanager

import httpx

from tests.site import PASSWORD, until


def processes():
    """Each living process's id, parent and group."""
    listing = subprocess.run(["ps", "-A", "-o", "pid=,ppid=,pgid=,stat="], capture_output=True, text=True, check=True)
    rows = [line.split() for line in listing.stdout.splitlines()]
    return [(int(pid), int(parent), int(group)) for pid, parent, group, state in rows if not state.startswith("Z")]


def children_of(pid):
    return sorted(child for child, parent, _ in processes() if parent == pid)


def members_of(groups):
    return [pid for pid, _, group in processes() if group in groups]


def refusal(done):
    """The one line with which a command refused."""
    assert done.returncode != 0
    (line,) = done.stderr.splitlines()
    return line


def charges(site):
    return httpx.get(f"{site.sandbox_url}/sandbox/charges", trust_env=False).json()


@contextmanager
def api(site, token):
    headers = {"Authorization": f"Bearer {token}"}
    with httpx.Client(base_url=f"{site.url}/api/v1", headers=headers, trust_env=False, timeout=60) as client:
        yield client


@contextmanager
def signed_in(site, username):
    with httpx.Client(base_url=site.url, trust_env=False, timeout=60) as browser:
        browser.get("/sign-in/")
        form = {"login": username, "password": PASSWORD, "csrfmiddlewaretoken": browser.cookies["csrftoken"]}
        assert browser.post("/sign-in/", data=form).is_redirect
        browser.headers["X-CSRFToken"] = browser.cookies["csrftoken"]
        yield browser


def generate(client, prompt, model="doodle-flash", **inputs):
    body = {"model": model, "input": {"prompt": prompt, **inputs}}
    response = client.post("/jobs", json=body, headers={"Idempotency-Key": uuid.uuid4().hex})
    assert response.status_code == 202, response.text
    return response.json()["id"]


def wait_for_delivery(client, ids):
    def delivered(job):
        return job["status"] == "completed" and job["cost_usd"] and all(file["archived"] for file in job["outputs"])

    for job_id in ids:
        until(lambda job_id=job_id: delivered(client.get(f"/jobs/{job_id}").json()), "a job's files and cost")
    return [file for job_id in ids for file in client.get(f"/jobs/{job_id}").json()["outputs"]]
