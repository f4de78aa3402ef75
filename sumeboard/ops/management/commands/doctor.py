from collections.abc import Iterable
from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand, CommandError, CommandParser

from jobs import money
from sumeboard.accounts.actor import Actor
from sumeboard.accounts.models import User
from sumeboard.ops import doctor, experiment
from sumeboard.web.problems import Problem


class Command(BaseCommand):
    help = "Check this installation and its connection to Sume, and print a fix for each failure. Spends nothing."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--spend", action="store_true", help="Then show a price, ask, and run two real jobs.")

    def handle(self, *, spend: bool, **options: Any) -> None:
        self.report(doctor.examine())
        if spend:
            try:
                self.spend()
            except Problem as problem:
                raise CommandError(problem.message) from None

    def spend(self) -> None:
        if not (user := User.objects.filter(is_superuser=True, is_active=True).order_by("pk").first()):
            raise CommandError("The jobs need an owner. Create an administrator first: `sumeboard createsuperuser`.")
        planned = experiment.plan(Actor(user))
        self.stdout.write(f"\nThe experiment runs two jobs as {user}:")
        for one in planned:
            self.stdout.write(f"  {one.model.router} from {one.model}: {money.as_text(one.reserved_micros)}")
        price = money.as_text(sum(one.reserved_micros for one in planned))
        if self.agrees(f"Spend {price} of {'sandbox' if settings.SUME_SANDBOX else 'real'} money?"):
            self.report(experiment.run(Actor(user), planned))
        else:
            self.stdout.write("Nothing was spent.")

    def agrees(self, question: str) -> bool:
        try:
            return input(f"{question} [y/N] ").strip().lower() in ("y", "yes")
        except EOFError:
            return False

    def report(self, findings: Iterable[doctor.Finding]) -> None:
        failures = 0
        for finding in findings:
            mark = self.style.SUCCESS("ok  ") if finding.passed else self.style.ERROR("FAIL")
            self.stdout.write(f"{mark}  {finding.subject:<11} {finding.text}")
            self.stdout.flush()
            failures += not finding.passed
        if failures:
            raise CommandError(f"{failures} of the checks failed.")
