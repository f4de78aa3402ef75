from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand, CommandError, CommandParser

from sumeboard.accounts.models import User
from sumeboard.ops import installation
from sumeboard.team.actions import people

USUAL_URL = "http://127.0.0.1:8000"


class Command(BaseCommand):
    help = "Print a link at which a user can set a new password."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("username")
        parser.add_argument("--two-factor-off", action="store_true", help="Also turn off their two-factor sign-in.")

    def handle(self, *, username: str, two_factor_off: bool, **options: Any) -> None:
        installation.verify()
        user = User.objects.filter(username=username, is_active=True).first() if username.isprintable() else None
        if user is None:
            raise CommandError(f"No active user is called {username!r}.")
        if two_factor_off:
            people.turn_off_two_factor(None, user)
        if not settings.PUBLIC_URL:
            self.stderr.write(f"If Sumeboard is not at {USUAL_URL}, change the start of this link.", style_func=str)
        self.stdout.write((settings.PUBLIC_URL or USUAL_URL) + people.reset_link(None, user))
