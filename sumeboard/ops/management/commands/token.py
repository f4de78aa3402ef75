from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser

from sumeboard.accounts.actions.tokens import issue_token
from sumeboard.accounts.actor import Actor
from sumeboard.accounts.models import User
from sumeboard.ops import installation


class Command(BaseCommand):
    help = "Print a new API token for a user."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("username")

    def handle(self, *, username: str, **options: Any) -> None:
        installation.verify()
        user = User.objects.filter(username=username, is_active=True).first() if username.isprintable() else None
        if user is None:
            raise CommandError(f"No active user is called {username!r}. `sumeboard createsuperuser` makes one.")
        _, secret = issue_token(Actor(user), user, "Command line")
        self.stdout.write(secret)
