"""One of everything, made through the product's own actions and engine."""

from datetime import timedelta

from django.urls import reverse
from django.utils import timezone

from jobs.actions.create import create_jobs
from jobs.actions.quote import Order
from jobs.engine.workers import refresh_catalogue
from jobs.models import Asset, Job, LedgerEntry
from sumeboard.accounts.actions.tokens import issue_token
from sumeboard.review import sources
from sumeboard.review.actions import guests, links
from sumeboard.review.models import Link
from sumeboard.sheets.actions.items import Payment
from sumeboard.storyboards.actions import boards, making
from sumeboard.storyboards.models import Kind, Scene
from tests.access.world import WORK, World, new_key
from tests.engine import Engine
from tests.jobs.steps import send

AWKWARD = 'Café "Süd" \\ 東京 🪁\ttabbed\nand a second line'
PAGES = {"job": "job", "item": "asset", "batch": "batch", "statement": "statement", "project": "project"}


def populate(sandbox, clock):
    """Returns what a later version must still find."""
    refresh_catalogue()
    world = World(Engine(clock), sandbox)
    board, link = _storyboard_in_review(world)
    in_doubt, waiting = (_order(world, prompt) for prompt in (AWKWARD, "a paper boat"))
    send(in_doubt, sandbox, "drop", after=True)
    administrator = world.people["administrator"]
    return {
        "token": issue_token(administrator, administrator.user, "Upgrade test")[1],
        "ledger_micros": LedgerEntry.objects.total(),
        "in_doubt": str(in_doubt),
        "waiting": str(waiting),
        "charges": len(sandbox.charges()),
        "search": {"word": WORK.lower(), "finds": str(world.ids["asset"])},
        "downloads": {reverse("file", args=[asset.uuid]): asset.sha256 for asset in Asset.objects.in_library()},
        "pages": [
            *map(reverse, ["create", "library", "batches", "spend", "budgets", "people", "audit", "admin:index"]),
            *(reverse(page, args=[world.ids[subject]]) for page, subject in PAGES.items()),
            *(reverse("job", args=[job.uuid]) for job in Job.objects.unfinished()),
            board.get_absolute_url(),
            link.get_absolute_url(),
            link.guest_path,
        ],
    }


def _order(world, prompt):
    return create_jobs(world.creator, [Order("aurora-2", {"prompt": prompt})], key=new_key()).jobs.get()


def _storyboard_in_review(world):
    scenes = [Scene(prompt=prompt, caption=prompt) for prompt in ("A harbour at dawn", "A kite over the sea")]
    board = boards.create_board(world.creator, world.project.pk, {"name": "Teaser"}, scenes)
    making.run(world.creator, board.uuid, making.Wish(Kind.STILL, "aurora-2"), Payment(new_key()))
    world.engine.finish()
    link = links.share(world.creator, sources.find(world.creator, "storyboard", pk=board.pk))
    still = Asset.objects.filter(job__batch__storyboard=board).first()
    guests.decide(guests.Guest(link, "Client"), still.uuid, approved=True, text="Lovely")
    Link.objects.update(expires_at=timezone.now() + timedelta(days=36_500))  # Or this test would expire with it.
    return board, link
