"""Generate stills, Animate approved and Redo: the actions that spend.

Each is charged once. A press's key finds its first answer again. Anyone else's press finds, under the board's lock,
that the scenes are already being made. Behind both, a scene's nth still or clip is one item of the board's batch,
named by the scene and not by its prompt, so scenes that read alike stay apart and an edit pays for nothing twice.
An order after a failure retries that same item, so the batch's Retry failed cannot pay for the scene as well.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any
from uuid import UUID

from jobs import budgeting
from jobs.actions.access import project_to_bill
from jobs.actions.catalogue import offered_model
from jobs.actions.create import Created, find_repeat, fingerprint_of
from jobs.actions.quote import Checker, Order, Priced, price, total_micros
from jobs.models import Batch, Submission
from jobs.sume.catalog import ModelSpec
from sumeboard.accounts.actor import Actor
from sumeboard.sheets.actions import items
from sumeboard.storyboards import orders, rules
from sumeboard.storyboards.actions.boards import editing, find_board
from sumeboard.storyboards.actions.scenes import find_panel
from sumeboard.storyboards.models import Kind, Storyboard
from sumeboard.storyboards.panels import Panel, panels_of
from sumeboard.web.problems import Conflict, Invalid

NOTHING_TO_MAKE = {
    Kind.STILL: "Every scene has a still, or has one on its way.",
    Kind.CLIP: "No scene with an approved still is waiting for a clip.",
}
CHANGED = "The storyboard has changed, so nothing was started. Look at the prompts and the price again."


@dataclass(frozen=True)
class Wish:
    """Stills or clips for the scenes that lack them, or with `scene` another for that one."""

    kind: Kind
    model: str
    settings: Mapping[str, Any] = field(default_factory=dict)
    scene: UUID | None = None
    edits: Mapping[str, Any] = field(default_factory=dict)
    """That scene's new caption, prompt, motion or seconds, which it keeps if it is run."""

    @property
    def purpose(self) -> str:
        return fingerprint_of([self.kind, self.model, self.settings, str(self.scene), self.edits])


@dataclass(frozen=True)
class Line:
    panel: Panel
    identity: items.Identity
    input: dict[str, Any]
    priced: Priced | None = None
    faults: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Offer:
    wish: Wish
    model: ModelSpec
    lines: list[Line]

    @property
    def faults(self) -> dict[str, str]:
        return {
            f"scenes.{line.panel.scene.number - 1}.{name}": fault
            for line in self.lines
            for name, fault in line.faults.items()
        }

    @property
    def micros(self) -> int | None:
        """None if it is unknown, as it is while a scene has a fault."""
        return None if self.faults else total_micros([line.priced for line in self.lines if line.priced])

    @property
    def digest(self) -> str:
        """Of all that the person cannot see in their own form. A redo's text and length are there, as last typed."""
        typed = ("prompt", "duration") if self.wish.scene else ()
        inputs = [{name: value for name, value in line.input.items() if name not in typed} for line in self.lines]
        return fingerprint_of([self.model.id, [line.identity for line in self.lines], inputs])


def offer(actor: Actor, board_id: UUID, wish: Wish) -> Offer:
    """Every final prompt, fault and price, at no cost."""
    board = find_board(actor, board_id)
    project_to_bill(actor, board.project_id)
    spec = _model_for(board, wish)
    return Offer(wish, spec, _priced(Checker(actor), spec, _lines(board, wish, spec)))


def run(actor: Actor, board_id: UUID, wish: Wish, payment: items.Payment, *, shown: str = "") -> Created:
    """All or none. `shown` is the digest of the offer that the person saw, and nothing else is made in its name."""
    if repeat := _repeat(actor, find_board(actor, board_id), wish, payment):
        return repeat
    try:
        return _accept(actor, board_id, payment, offer(actor, board_id, wish), shown)
    except Conflict:
        # This press's twin may have got in first.
        if repeat := _repeat(actor, find_board(actor, board_id), wish, payment):
            return repeat
        raise


def _accept(actor: Actor, board_id: UUID, payment: items.Payment, offered: Offer, shown: str) -> Created:
    wish = offered.wish
    if offered.faults:
        raise Invalid(offered.faults)
    with budgeting.reserving(), editing(actor, board_id) as board:
        if repeat := _repeat(actor, board, wish, payment):
            return repeat
        if board.batch:
            # The batch's own page can retry a scene too.
            Batch.objects.select_for_update().get(pk=board.batch.pk)
        lines = _lines(board, wish, offered.model)
        if _asked(lines) != _asked(offered.lines) or shown not in ("", offered.digest):
            raise Conflict(CHANGED, code="changed")
        if not board.batch:
            board.batch = Batch.objects.create(project=board.project, user=actor.user, name=board.name)
            board.save(update_fields=["batch"])
        wanted = {line.identity: line.priced for line in offered.lines if line.priced}
        failed = {job.pk for line in lines if (job := line.panel.track(wish.kind).in_vain)}
        made = items.run(actor, board.batch, wanted, payment, purpose=wish.purpose, retrying=failed)
        for line in lines:
            scene, still = line.panel.scene, line.panel.still
            first_frame = still.asset if still and wish.kind == Kind.CLIP else None
            scene.takes.update_or_create(
                kind=wish.kind, item=made[line.identity], defaults={"first_frame": first_frame}
            )
            if wish.edits:
                scene.save()
        return Created(Submission.objects.get(user=actor.user, key=payment.key), repeated=False)


def _repeat(actor: Actor, board: Storyboard, wish: Wish, payment: items.Payment) -> Created | None:
    if not board.batch:
        # Nothing has been made here, so this only refuses a key that is unusable or belongs to another request.
        return find_repeat(actor, payment.key, wish.purpose, board.project_id)
    if items.was_paid(actor, board.batch, payment, wish.purpose):
        return Created(Submission.objects.get(user=actor.user, key=payment.key), repeated=True)
    return None


def _model_for(board: Storyboard, wish: Wish) -> ModelSpec:
    spec = offered_model(wish.model).spec
    if not orders.suits(spec, board, wish.kind):
        start = "a still" if wish.kind == Kind.CLIP else "references" if board.references else "a prompt alone"
        raise Invalid({"model": f"{spec.name} cannot make a {wish.kind} from {start}."})
    if not set(wish.settings) <= set(orders.SETTINGS):
        raise Invalid({"settings": f"Give only {', '.join(orders.SETTINGS)}."})
    if wish.edits and not wish.scene:
        raise Invalid({"edits": "Say which scene they are for."})
    return spec


def _lines(board: Storyboard, wish: Wish, spec: ModelSpec) -> list[Line]:
    return [
        Line(
            panel,
            _identity(panel, wish.kind),
            {**wish.settings, **orders.input_for(board, panel, wish.kind, spec)},
        )
        for panel in ([_to_redo(board, wish.scene, wish)] if wish.scene else _lacking(board, wish.kind))
    ]


def _identity(panel: Panel, kind: Kind) -> items.Identity:
    track = panel.track(kind)
    return fingerprint_of([str(panel.scene.uuid), kind]), track.made if track.in_vain else track.made + 1


def _lacking(board: Storyboard, kind: Kind) -> list[Panel]:
    panels = [panel for panel in panels_of(board) if (panel.needs_clip if kind == Kind.CLIP else panel.needs_still)]
    if not panels:
        raise Conflict(NOTHING_TO_MAKE[kind], code="nothing_to_run")
    return panels


def _to_redo(board: Storyboard, scene_id: UUID, wish: Wish) -> Panel:
    """Its scene has the edits, not yet saved."""
    panel = find_panel(board, scene_id)
    if panel.track(wish.kind).under_way:
        raise Conflict(f"{panel.scene} already has a {wish.kind} on its way.", code="under_way")
    if wish.kind == Kind.CLIP and not panel.may_be_animated:
        raise Conflict(f"{panel.scene} needs an approved still first, and no new one on its way.", code="not_approved")
    rules.apply(panel.scene, wish.edits)
    return panel


def _priced(checker: Checker, spec: ModelSpec, lines: Sequence[Line]) -> list[Line]:
    checked, faults = {}, {}
    for line in lines:
        try:
            checked[line.identity] = checker.check(Order(spec.id, line.input))
        except Invalid as invalid:
            faults[line.identity] = {name: _worded(spec, line, name, fault) for name, fault in invalid.fields.items()}
    priced = dict(zip(checked, price(list(checked.values())), strict=True))
    return [replace(line, priced=priced.get(line.identity), faults=faults.get(line.identity, {})) for line in lines]


def _worded(spec: ModelSpec, line: Line, name: str, fault: str) -> str:
    if name == "duration":
        return f"{spec.name} cannot make {line.input[name]} s. {fault}"
    return f"{spec.name} cannot make {line.input[name]}. {fault}" if name == "aspect_ratio" else fault


def _asked(lines: Sequence[Line]) -> dict[items.Identity, dict[str, Any]]:
    return {line.identity: line.input for line in lines}
