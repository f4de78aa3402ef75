"""An option that nobody chose is what the Create page preselects, because Sume's own default can be the dearest."""

from typing import Any

from jobs.sume.catalog import ModelSpec

# The others stay Sume's to choose: a ratio, for one, may follow a row's photo.
PRICED = ("resolution", "quality", "generate_audio", "duration")


def preselected(spec: ModelSpec) -> dict[str, Any]:
    return {field.name: field.default for field in spec.fields if field.name in PRICED and field.default is not None}


def still_taken(options: dict[str, Any], spec: ModelSpec) -> dict[str, Any]:
    """Of those that a batch has kept. Nobody could unset one that its model has since dropped."""
    return {name: value for name, value in options.items() if name in spec.accepted}
