"""What the actions that store an edited row share."""

from collections.abc import Iterable

from django.core.exceptions import ValidationError
from django.db.models import Model

from sumeboard.web.problems import Invalid


def validate(row: Model) -> None:
    """Refuses what the model's own rules refuse, naming the field."""
    try:
        row.full_clean(exclude=[field.name for field in row._meta.fields if not field.editable])
    except ValidationError as error:
        raise Invalid({name: " ".join(faults) for name, faults in error.message_dict.items()}) from error


def changed_fields(stored: Model, edited: Model, names: Iterable[str]) -> list[str]:
    return [name for name in names if stored.serializable_value(name) != edited.serializable_value(name)]
