from typing import Any

from django.core.management.base import BaseCommand, CommandParser

from sumeboard.ops import installation


class Command(BaseCommand):
    help = "Make the database accept this process's secret key or file storage. Stop every `sumeboard up` first."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("what", choices=["secret-key", "storage"])

    def handle(self, *, what: str, **options: Any) -> None:
        if what == "secret-key":
            installation.adopt_secret_key()
            self.stdout.write("The database now goes with this secret key. Everyone has to sign in again.")
        else:
            installation.adopt_storage()
            self.stdout.write("The database now goes with this storage. No file was moved: copy the old ones in.")
