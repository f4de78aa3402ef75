"""The settings of one or more items as a table, with what differs marked."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple

from jobs.inputs import as_text, flatten
from jobs.models import Asset
from sumeboard.accounts.actor import Actor
from sumeboard.library.actions.lineage import sources

# Chinese and Japanese put no spaces between words, so they are compared by the character.
UNSPACED = "\u3040-\u30ff\u3400-\u9fff"
WORDS = re.compile(rf"[{UNSPACED}]|[^\s,.;:!?{UNSPACED}]+|.", re.DOTALL)


@dataclass(frozen=True)
class Cell:
    """Equal when the settings are, even where the actor may not see the references."""

    value: object = None
    references: Sequence[Asset] = ()
    text: str = ""


@dataclass(frozen=True)
class Row:
    label: str
    cells: Sequence[Cell]

    @property
    def differs(self) -> bool:
        return any(cell.value != self.cells[0].value for cell in self.cells)


class Phrase(NamedTuple):
    text: str
    differs: bool


def settings_of(actor: Actor, assets: Sequence[Asset]) -> list[Row]:
    """A row for each setting that any of them has, but for the prompt."""
    labels: dict[str, str] = {}
    columns: list[dict[str, Cell]] = []
    for asset in assets:
        columns.append({})
        for name, label, cell in _settings(actor, asset):
            labels.setdefault(name, label)
            columns[-1][name] = cell
    return [Row(label, [column.get(name, Cell()) for column in columns]) for name, label in labels.items()]


def prompts_of(assets: Sequence[Asset]) -> list[list[Phrase]]:
    """Each prompt, with the words marked that another of them lacks."""
    prompts = [WORDS.findall(asset.job.prompt) if asset.job else [] for asset in assets]
    vocabularies = [{" ", *map(str.casefold, words)} for words in prompts if words]
    shared = set.intersection(*vocabularies) if vocabularies else set()
    return [
        [Phrase("".join(run), differs) for differs, run in groupby(words, lambda word: word.casefold() not in shared)]
        for words in prompts
    ]


def _settings(actor: Actor, asset: Asset) -> Iterator[tuple[str, str, Cell]]:
    if not (job := asset.job):
        return
    yield "model", "Model", Cell(job.model_id, text=job.model.name)
    visible = {source.handle: source for source in sources(actor, asset)}
    for name, value in flatten(job.input).items():
        field = job.model.spec.accepted.get(name)
        if field and field.type == "media":
            values = value if isinstance(value, list) else [value]
            shown = [visible[each] for each in values if each in visible]
            others = len(values) - len(shown)
            yield name, field.label, Cell(value, shown, f"{others} from elsewhere" if others else "")
        elif name != "prompt":
            yield name, field.label if field else name, Cell(value, text=as_text(value))
