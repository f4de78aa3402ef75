from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

from django.db import connection


def at_once(calls, *, refusal=()):
    """What each call returns, each on a thread and a connection of its own. A `refusal` is returned as None."""
    gate = Barrier(len(calls))

    def run(call):
        try:
            gate.wait()
            return call()
        except refusal:
            return None
        finally:
            connection.close()

    with ThreadPoolExecutor(len(calls)) as threads:
        return list(threads.map(run, calls))
