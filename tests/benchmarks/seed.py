"""A studio of 50 people and 100 projects, with 14 months of work.

Every size holds the same 1,000 jobs, most of them in the largest project, where they fill a page of each kind. So two
sizes draw alike, and what differs is the cost of finding things. The other jobs fall among those, by Zipf's law.
"""

import random
from datetime import timedelta
from operator import attrgetter

from django.db import transaction
from django.utils import timezone

from jobs.engine.workers import refresh_catalogue
from jobs.models import Budget
from sumeboard.accounts.actor import Actor
from sumeboard.accounts.models import Client, Membership, Project, Role, Token, User
from sumeboard.spend.actions import statements
from sumeboard.spend.periods import Period, today
from tests.benchmarks.history import History, Press

PEOPLE, PROJECTS, CLIENTS, SHARED_JOBS = 50, 100, 20, 1000
SPAN = timedelta(days=425)
AMPLE = 10**13
BATCH_SIZES = [20, 40, 60, 100, 200, 400, 1000]
MODELS = {"aurora-2": 45, "doodle-flash": 25, "gouache-pro": 15, "daydream-3": 10, "flipbook-mini": 5}
RARE_MODEL, RARE_PERSON = "pretend/linocut", "freelancer"


@transaction.atomic
def seed(jobs):
    refresh_catalogue()
    teams = hire()
    presses = [*shared_presses(teams), *other_presses(teams, jobs - SHARED_JOBS)]
    History(teams).write(sorted(presses, key=attrgetter("at")))
    administrator = Actor(User.objects.get(username="administrator"))
    last_month = Period.month_of(today()).before
    for client in Client.objects.all():
        if (paper := statements.preview(administrator, client, last_month).paper).lines:
            statements.issue(administrator, client, last_month, seal=paper.statement.seal)


def hire():
    """Each project's people, largest project first. Every project, person and token has a budget, as has the site."""
    dice = random.Random(0)
    clients = [Client.objects.create(name=f"Client {number}", markup_percent=15) for number in range(CLIENTS)]
    projects = [Project.objects.get(), *(Project.objects.create(name=f"Campaign {n}") for n in range(1, PROJECTS))]
    names = ["administrator", "member", RARE_PERSON, *(f"designer-{number}" for number in range(3, PEOPLE))]
    administrator, member, rare, *others = people = [
        User.objects.create_user(name, current_project=projects[0]) for name in names
    ]
    User.objects.filter(pk=administrator.pk).update(is_staff=True, is_superuser=True)
    Membership.objects.create(project=projects[0], user=rare)
    teams = {}
    for rank, project in enumerate(projects):
        project.client = clients[rank % CLIENTS]
        project.save()
        team = dice.sample(others, max(3, 12 - rank)) + [member] * (rank % 12 == 0) + [administrator] * (rank == 0)
        for place, person in enumerate(team):
            Membership.objects.create(project=project, user=person, role=Role.CREATOR if place else Role.MANAGER)
        Budget.objects.create(project=project, period="month" if rank % 2 else "total", micros=AMPLE)
        teams[project.pk] = [person.pk for person in team]
    for person in people:
        token = Token.objects.create(user=person, name="Scripts", digest=Token.digest_of(person.username), hint="…")
        Budget.objects.create(user=person, micros=AMPLE)
        Budget.objects.create(token=token, period="day", micros=AMPLE)
    Budget.objects.create(micros=AMPLE)
    return teams


def shared_presses(teams):
    dice, now = random.Random(1), timezone.now()
    largest, *others = teams
    *_, member, administrator = teams[largest]

    def press(project, person, count, *, age=None, model=None, **more):
        at = now - (SPAN * dice.random() if age is None else age)
        return Press(at, project, person, model or _model(dice), count, dice.random(), is_shared=True, **more)

    rare = User.objects.get(username=RARE_PERSON).pk
    yield press(largest, rare, 2, age=SPAN, model=RARE_MODEL, word="zeppelin")
    for person in (member, administrator):
        yield from (press(largest, person, 1) for _ in range(150))
        yield from (press(largest, person, 1, age=timedelta(minutes=1), is_running=True) for _ in range(50))
    yield from (press(largest, dice.choice(teams[largest]), 6, is_batch=True) for _ in range(50))
    yield from (press(largest, member, 1, status=status) for status in ["failed", "canceled"] * 60)
    for number in range(178):
        project = others[number % len(others)]
        yield press(project, dice.choice(teams[project]), 1, age=timedelta(days=20) * dice.random())


def other_presses(teams, jobs):
    """Half of the jobs are in batches."""
    dice, now = random.Random(2), timezone.now()
    projects, weights = list(teams), [1 / rank for rank in range(1, len(teams) + 1)]
    while jobs:
        [project] = dice.choices(projects, weights)
        is_batch = dice.random() < 0.007
        count = min(jobs, dice.choice(BATCH_SIZES if is_batch else [1, 1, 1, 2, 4]))
        at = now - timedelta(minutes=5) - SPAN * 0.99 * dice.random()
        yield Press(at, project, dice.choice(teams[project]), _model(dice), count, dice.random(), is_batch=is_batch)
        jobs -= count


def _model(dice):
    return dice.choices(list(MODELS), list(MODELS.values()))[0]
