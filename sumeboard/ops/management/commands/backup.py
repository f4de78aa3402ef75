import signal
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser
from django.template.defaultfilters import filesizeformat

from sumeboard.ops.backup import contents, making
from sumeboard.web.problems import Problem


class Command(BaseCommand):
    help = "Write the database, the files and the secret key to one private archive. The site may keep running."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("destination", type=Path, nargs="?", default=Path(), help="A new file, or a folder.")

    def handle(self, *, destination: Path, **options: Any) -> None:
        signal.signal(signal.SIGTERM, signal.default_int_handler)  # So that the unfinished archive is removed.
        try:
            made = making.back_up(destination)
        except Problem as problem:
            raise CommandError(problem.message) from None
        except OSError as error:
            raise CommandError(f"No backup was written to {destination}: {error.strerror or error}.") from None
        if made.missing:
            self.stderr.write(
                f"The storage lacked {made.missing:,} file(s). The backup's {contents.MISSING} lists them."
            )
        size = filesizeformat(made.path.stat().st_size)
        self.stdout.write(f"Backed up {made.rows:,} rows and {made.files:,} files ({size}) to:\n{made.path}")
