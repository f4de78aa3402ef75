"""Steps that storyboard tests share."""

import uuid

from sumeboard.review import sources
from sumeboard.review.actions import guests, links
from sumeboard.sheets.actions.items import Payment
from sumeboard.storyboards import shot_lists
from sumeboard.storyboards.actions import boards, making
from sumeboard.storyboards.actions.making import Wish
from sumeboard.storyboards.models import Kind
from sumeboard.storyboards.panels import panels_of

SHOTS = "Dawn | a harbour | push in | 5\nCoffee | a flask | steam rises | 4\n | the nets"
STILLS = Wish(Kind.STILL, "aurora-2", {"resolution": "1K"})
CLIPS = Wish(Kind.CLIP, "flipbook-mini", {"resolution": "480p"})


def start(actor, shots=SHOTS, **values):
    return boards.create_board(actor, None, {"name": "Harbour", **values}, shot_lists.read(shots))


def run(actor, board, wish, key=None, **options):
    return making.run(actor, board.uuid, wish, Payment(key or uuid.uuid4().hex), **options)


def panel(board, number):
    return panels_of(board)[number - 1]


def again(board, number, wish=STILLS, **edits):
    return Wish(wish.kind, wish.model, wish.settings, panel(board, number).scene.uuid, edits)


def share(actor, board):
    return links.share(actor, sources.find(actor, "storyboard", pk=board.pk))


def decide(actor, board, *numbers, approved=True, text=""):
    guest = guests.Guest(share(actor, board), "Client")
    for number in numbers:
        guests.decide(guest, panel(board, number).shown.asset.uuid, approved=approved, text=text)


def charged(sandbox):
    return sorted((charge.prompt, charge.captured_cents) for charge in sandbox.charges())
