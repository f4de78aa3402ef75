from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser

from jobs import wording
from sumeboard.ops.backup import restoring
from sumeboard.web.problems import Problem


class Command(BaseCommand):
    help = "Verify a backup and put it into an empty database, with sending paused."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("backup", type=Path)
        parser.add_argument("--check", action="store_true", help="Only verify it.")

    def handle(self, *, backup: Path, check: bool, **options: Any) -> None:
        try:
            self.stdout.write(self.verify(backup) if check else self.restore(backup))
        except Problem as problem:
            raise CommandError(problem.message) from None
        except OSError as error:
            raise CommandError(f"Stopped: {error}. The database is unchanged, so you can try again.") from None

    def verify(self, backup: Path) -> str:
        manifest = restoring.check(backup)
        kind = "practice" if manifest.sandbox else "live"
        return f"This backup is whole: {kind} data of {wording.moment(manifest.as_of)}, release {manifest.release}."

    def restore(self, backup: Path) -> str:
        restored = restoring.restore(backup)
        return (
            f"Restored {restored.rows:,} rows and {restored.files:,} files, as of {wording.moment(restored.as_of)}.\n"
            f"Sending is paused, and {restored.held:,} job(s) that the original may have sent since are held.\n"
            "Make sure that the original is stopped, run `sumeboard up`, and follow the banner."
        )
