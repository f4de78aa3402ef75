"""Orders at known prices, and ways to read what the pages say of them."""

import csv
import io
import uuid
from decimal import Decimal

from django.test import Client

from jobs import money
from jobs.actions.budgets import set_budget
from jobs.actions.create import create_jobs
from jobs.actions.quote import Order
from jobs.models import Budget
from sumeboard.accounts.actions.tokens import issue_token
from sumeboard.accounts.actor import Actor
from sumeboard.accounts.models import User

THIRTY_CENTS = Order("flipbook-mini", {"prompt": "a secret kite", "resolution": "480p", "duration": 10})
THREE_CENTS = Order("aurora-2", {"prompt": "a secret boat", "resolution": "1K"})
FIFTH_OF_A_CENT = Order("doodle-flash", {"prompt": "a secret doodle"})


def micros(dollars):
    return money.to_micros(Decimal(dollars))


def order(actor, what=THIRTY_CENTS, project=None):
    return create_jobs(actor, [what], key=uuid.uuid4().hex, project_id=project and project.pk).jobs.get()


def limit(actor, dollars, **subject):
    return set_budget(actor, Budget(micros=micros(dollars), **subject))


def with_token(actor):
    return Actor(actor.user, issue_token(actor, actor.user, "Script")[0])


def finance():
    return Actor(User.objects.create_user("accountant", is_finance=True))


def signed_in(actor):
    client = Client()
    client.force_login(actor.user)
    return client


def csv_rows(response):
    return list(csv.reader(io.StringIO(response.content.decode("utf-8-sig"))))[1:]
