"""The `sumeboard` command, which is Django's `manage.py` under its installed name."""

import multiprocessing
import os
import sys

import django
from django.core.exceptions import ImproperlyConfigured
from django.core.management import execute_from_command_line
from django.db import OperationalError

# Other people's commands that would serve or spend with whatever database they are given.
GUARDED = {"batch", "mcp", "qcluster", "runserver"}


def main() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "sumeboard.settings")
    # django-q2 forks, but makes its queues for the default method, which on Python 3.14 costs a process to track them.
    multiprocessing.set_start_method("fork")
    try:
        django.setup()
        if GUARDED.intersection(sys.argv[1:2]) and sys.argv[2:] not in (["-h"], ["--help"]):
            from sumeboard.ops import installation

            installation.verify()
        execute_from_command_line()
    except ImproperlyConfigured as error:
        sys.exit(str(error))
    except OperationalError as error:
        reason = str(error).partition("\n")[0]
        sys.exit(f"Cannot use the database ({reason}). Check DATABASE_URL, and that `sumeboard migrate` has run.")
    except KeyboardInterrupt:
        sys.exit(130)
