import hashlib
import socket
import subprocess
import sys
import time
from contextlib import contextmanager, suppress

import httpx
import pytest

from tests.sandbox.conftest import Caller


@contextmanager
def running(folder):
    """A real server on a free port, which ends by SIGKILL."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    command = [sys.executable, "-m", "sumeboard.sandbox", "--port", str(port), "--data", folder]
    with subprocess.Popen(command) as process, Caller(f"http://127.0.0.1:{port}", timeout=30) as api:
        try:
            while process.poll() is None:
                with suppress(httpx.ConnectError):
                    api.get("/v1/health")
                    break
                time.sleep(0.05)
            yield api
        finally:
            process.kill()


def test_jobs_keys_and_files_survive_a_kill(tmp_path):
    with running(tmp_path) as api:
        assert api.post("/sandbox/switches", json={"running_limit": "many"}).status_code == 400
        api.post("/sandbox/switches", json={"render_seconds": 0}).raise_for_status()
        api.post("/sandbox/faults", json={"route": "submit", "fault": "drop", "after": True}).raise_for_status()
        with pytest.raises(httpx.TransportError):
            api.submit()
        [charge] = api.get("/sandbox/charges").json()
        [before] = api.job(charge["id"])["result"]["artifacts"]
    with running(tmp_path) as api:
        assert api.start() == charge["id"]
        [after] = api.job(charge["id"])["result"]["artifacts"]
        assert hashlib.sha256(api.keyless("GET", after["url"]).content).hexdigest() == before["checksum_sha256"]
        assert api.data("/v1/open/balance")["balance"] == 2499.89
