"""What lies outside a site's own machine."""

import os
import socket
import subprocess
import sys
import uuid
from contextlib import contextmanager
from urllib.parse import urlsplit

import psycopg

from tests.site import free_port, until


@contextmanager
def new_database(folder):
    """The address of an empty one: on PostgreSQL when TEST_DATABASE_URL names a server, else SQLite."""
    if not (server := os.environ.get("TEST_DATABASE_URL")):
        yield f"sqlite:///{folder}/shared.sqlite3"
        return
    name = f"site_{uuid.uuid4().hex}"
    with psycopg.connect(server, autocommit=True) as connection:
        connection.execute(f"CREATE DATABASE {name}")
        yield urlsplit(server)._replace(path=name).geturl()
        connection.execute(f"DROP DATABASE {name} WITH (FORCE)")


@contextmanager
def separate_sandbox(folder):
    """The address of a sandbox that belongs to no machine."""
    port = free_port()
    with subprocess.Popen([sys.executable, "-m", "sumeboard.sandbox", f"--port={port}", f"--data={folder}"]) as server:
        try:
            until(lambda: answers(port), "the sandbox to start")
            yield f"http://127.0.0.1:{port}"
        finally:
            server.kill()


def answers(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0
