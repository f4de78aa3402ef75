import os
from typing import Any

from django.conf import settings
from django.core.checks import Tags
from django.core.management.base import BaseCommand, CommandError

from sumeboard.accounts.actions.tokens import authenticate_token


class Command(BaseCommand):
    help = "Serve MCP over stdin and stdout to a desktop client, with the token in SUMEBOARD_TOKEN."
    requires_system_checks = [Tags.urls]  # Loads the routes for links now, and not during the first paid call.

    def handle(self, **options: Any) -> None:
        # Never from `.env`: the token names one client, and that file is the whole site's.
        secret = os.environ.get("SUMEBOARD_TOKEN", "").strip()
        if not (secret.isascii() and authenticate_token(secret)):
            raise CommandError(
                f"Set SUMEBOARD_TOKEN to a working token of the site in {settings.DATA_DIR}. "
                "Make one on the Tokens page, or with `sumeboard token USERNAME`."
            )

        from sumeboard.agents.over_stdio import StdioServer

        StdioServer(secret).run()
