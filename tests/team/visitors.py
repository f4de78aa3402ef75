from django.test import Client

from sumeboard.accounts.actor import Actor
from sumeboard.accounts.models import AuditEntry, User


def browser_of(actor):
    client = Client()
    client.force_login(actor.user)
    return client


def finance():
    return Actor(User.objects.create_user("bookkeeper", is_finance=True))


def audited():
    return list(AuditEntry.objects.order_by("pk").values_list("what", flat=True))
