"""The controls with which a draft's recipe is set, as its sheet and its models call for them."""

import hashlib
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property

from jobs.actions.catalogue import offered_models
from jobs.inputs import as_text, flatten
from jobs.sume.catalog import Field
from sumeboard.accounts.actor import Actor
from sumeboard.library.models import Preset
from sumeboard.sheets.forms import COLUMN, NOTHING, OPTION
from sumeboard.sheets.models import Version
from sumeboard.sheets.planning import Plan
from sumeboard.sheets.planning.prompts import Template
from sumeboard.sheets.recipe import MOST_TAKES, PHOTOS, RATIO


@dataclass(frozen=True)
class Control:
    """A list to choose from if it has `choices`, and otherwise text."""

    name: str
    label: str
    value: str
    choices: Mapping[str, str] = field(default_factory=dict)
    note: str = ""
    is_faulty: bool = False

    @property
    def id(self) -> str:
        return element_id(self.name)


@dataclass(frozen=True)
class Tick:
    name: str
    value: str
    label: str
    is_on: bool
    note: str = ""

    @property
    def id(self) -> str:
        return element_id(self.name, self.value)


def element_id(*parts: str) -> str:
    """A redraw keeps what was typed by id, so an id must stand for one thing, whatever its name has in it."""
    return "at-" + hashlib.blake2s(repr(parts).encode(), digest_size=6).hexdigest()


class Controls:
    def __init__(self, actor: Actor, version: Version, plan: Plan) -> None:
        self.recipe, self._plan = version.read_recipe(), plan
        self._presets = Preset.objects.visible_to(actor).usable_in(version.project)
        self._worksheets = [name for name, _ in version.read_source().worksheets]
        self._columns = plan.table.columns if plan.table else ()
        self._fields = {one.name: one for model in plan.models for one in model.spec.fields if one.name != "prompt"}

    @cached_property
    def faults(self) -> dict[str, list[str]]:
        """By setting. One that has not been reached yet is no mistake, so only the checkout asks for it."""
        blank = {name for name in ("template", "models") if not getattr(self.recipe, name)}
        faults: dict[str, list[str]] = {}
        for fault in self._plan.recipe_faults:
            if fault.setting not in blank:
                faults.setdefault(fault.setting, []).append(fault.message)
        return faults

    @cached_property
    def in_prompt(self) -> list[str]:
        slots = Template(self._plan.template, self._plan.table).slots if self._plan.table else []
        return [slot.column for slot in slots]

    def chips(self) -> list[tuple[str, bool]]:
        return [(column, column in self.in_prompt) for column in self._columns]

    def worksheets(self) -> list[Tick]:
        used = self.recipe.worksheets or (self._plan.table.worksheets if self._plan.table else ())
        return _ticks("worksheets", self._worksheets, used) if len(self._worksheets) > 1 else []

    def models(self) -> list[Tick]:
        offered = sorted(offered_models(), key=lambda model: (not model.pinned, model.router))
        ticks = [Tick("models", one.pk, one.name, one.pk in self.recipe.models, one.router) for one in offered]
        gone = [name for name in self.recipe.models if all(tick.value != name for tick in ticks)]
        return _ticks("models", gone, gone) + ticks

    def ratios(self) -> list[Tick]:
        fields = (model.spec.accepted.get(RATIO) for model in self._plan.models)
        offered = [str(ratio) for one in fields if one for ratio in one.options]
        return _ticks("ratios", [*offered, *self.recipe.ratios], self.recipe.ratios)

    def takes(self) -> Control:
        return _list("takes", "Takes of each", self.recipe.takes, {str(n): str(n) for n in range(1, MOST_TAKES + 1)})

    def preset(self) -> Control:
        presets = {"": "None"} | {str(preset.pk): preset.name for preset in self._presets}
        return _list("preset_id", "Preset", self.recipe.preset_id or "", presets)

    def identity(self) -> Control:
        guess = "Automatic" if self.recipe.identity else f"{self._plan.identity or 'Its number'} (automatic)"
        columns = {"": guess} | {column: column for column in self._columns}
        return _list("identity", "What identifies a row", self.recipe.identity, columns)

    def mapping(self) -> list[Control]:
        """With any column that an earlier version mapped and this sheet lacks, so that it can be let go."""
        if not (table := self._plan.table):
            return []
        uses = {PHOTOS: "Photos, by name or link"} | {name: one.label for name, one in self._fields.items()}
        chosen = {table.column(name) or name: (name, use or NOTHING) for name, use in self.recipe.columns.items()}
        controls = []
        for column in dict.fromkeys([*table.columns, *(name for name, (_, use) in chosen.items() if use != NOTHING)]):
            name, use = chosen.get(column, (column, ""))
            idle = "In the prompt" if column in self.in_prompt else "No option"
            guess = uses.get(self._plan.columns.get(column, ""))
            choices = {"": "Automatic" if use else f"{guess} (automatic)" if guess else idle}
            choices |= {NOTHING: idle} if use or guess else {}
            filled = table.filled(column) if column in table.columns else ["Not in this sheet"]
            controls.append(_list(COLUMN + name, column, use, choices | uses, note=next(iter(filled), "")))
        return controls

    def options(self) -> list[Control]:
        given = flatten(self.recipe.options)
        settable = (one for one in self._fields.values() if one.type != "media" and not one.many)
        shown = [one for one in settable if one.name != RATIO or RATIO in given]
        return [_option(one, given.get(one.name, ""), self._unset(one.name)) for one in shown]

    def _unset(self, name: str) -> str:
        """What to call leaving an option alone."""
        usual = dict.fromkeys(self._plan.preselected[model.pk].get(name) for model in self._plan.models)
        is_set_elsewhere = self.recipe.preset_id or name in self._plan.columns.values()
        values = " or ".join(as_text(value) for value in usual if value is not None)
        return f"{values} (automatic)" if values and not is_set_elsewhere else "Default"

    def photo_field(self) -> Control | None:
        inputs = {name: one.label for name, one in self._fields.items() if one.media == "image"}
        if len(inputs) < 2 and not self.recipe.photo_field:
            return None
        return _list("photo_field", "Use them as", self.recipe.photo_field, {"": "Automatic"} | inputs)


def _ticks(name: str, values: Iterable[str], on: Collection[str]) -> list[Tick]:
    return [Tick(name, value, value, value in on) for value in dict.fromkeys(values)]


def _list(name: str, label: str, value: object, choices: dict[str, str], note: str = "") -> Control:
    """What is chosen is always in the list, or the next save would silently choose something else."""
    text = as_text(value)
    return Control(name, label, text, choices | {text: choices.get(text, text)}, note)


def _option(option: Field, value: object, unset: str) -> Control:
    if values := (True, False) if option.type == "boolean" else option.options:
        choices = {"": unset} | {as_text(one): as_text(one) for one in values}
        return _list(OPTION + option.name, option.label, value, choices)
    return Control(OPTION + option.name, option.label, as_text(value))
