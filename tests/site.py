"""The real `sumeboard up`, run as a user runs it, for tests that need whole processes."""

import os
import socket
import subprocess
import sys
import time
from pathlib import Path

import httpx

COMMAND = os.environ.get("TEST_SUMEBOARD_COMMAND") or str(Path(sys.executable).with_name("sumeboard"))
PASSWORD = "a long test password"


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def until(probe, waiting_for, seconds=90):
    """The first true value of `probe()`. The limit only ends a test that would otherwise hang."""
    deadline = time.monotonic() + seconds
    while not (value := probe()):
        assert time.monotonic() < deadline, f"Gave up waiting for {waiting_for}"
        time.sleep(0.1)
    return value


class Site:
    """`with Site(folder) as site:`, or `start()` and `stop()`. It is on the sandbox unless `env` holds a key."""

    def __init__(self, folder, env=None):
        self.folder = Path(folder)
        self.folder.mkdir(parents=True, exist_ok=True)
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.log = self.folder / f"up-{self.port}.log"
        self.process = None
        ours = ("SUME", "DATABASE_URL", "DJANGO_", "PYTHONDONTWRITEBYTECODE")
        self.env = {name: value for name, value in os.environ.items() if not name.startswith(ours)}
        self.env |= {"SUMEBOARD_DATA_DIR": str(self.folder / "data"), "DJANGO_SUPERUSER_PASSWORD": PASSWORD}
        self.env |= env or {}

    def __enter__(self):
        return self.start()

    def __exit__(self, *exception):
        self.stop()

    def start(self, *args):
        return self.launch(*args).wait_until_ready()

    def launch(self, *args):
        with self.log.open("w") as log:
            self.process = subprocess.Popen(
                [COMMAND, "up", "--port", str(self.port), *args],
                env=self.env,
                cwd=self.folder,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                start_new_session=True,
            )
        return self

    def wait_until_ready(self):
        try:
            until(lambda: "Ctrl-C" in self.output() or self.process.poll() is not None, "`sumeboard up` to start")
            assert self.process.poll() is None, "`sumeboard up` exited"
        except BaseException as failure:
            self.stop()
            failure.add_note(self.output())
            raise
        return self

    def stop(self):
        if self.process:
            self.process.terminate()
            self.process.wait()

    def output(self):
        return self.log.read_text()

    def run(self, *args, answer=""):
        """A `sumeboard` command, which may fail."""
        return subprocess.run(
            [COMMAND, *args], env=self.env, cwd=self.folder, input=answer, capture_output=True, text=True, timeout=180
        )

    def manage(self, *args):
        """What a `sumeboard` command prints. It must succeed."""
        done = self.run(*args)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    def create_administrator(self, username):
        """Their password is `PASSWORD`."""
        self.manage("createsuperuser", "--noinput", "--username", username, "--email", f"{username}@example.com")

    def token(self, username):
        return self.manage("token", username).splitlines()[-1]

    @property
    def sandbox_url(self):
        port = Path(self.env["SUMEBOARD_DATA_DIR"], "sandbox", "sandbox-port").read_text().strip()
        return f"http://127.0.0.1:{port}"

    def is_healthy(self):
        try:
            return httpx.get(f"{self.url}/healthz", trust_env=False).status_code == 200
        except httpx.TransportError:
            return False
