"""An option that nobody chose is what the Create page preselects, because Sume's own default can be the dearest."""

from typing import Any

from jobs.sume.catalog import ModelSpec

# The others stay Sume's to choose: a ratio, for one, may follow a row's photo.
PRICED = ("resolution", "quality", "generate_audio", "duration")


def preselected(spec: ModelSpec) -> dict[str, Any]:
    return {field.name: field.default for field in spec.fields if field.name in PRICED and field.default is not None}
