from dataclasses import dataclass
from functools import cached_property
from typing import Literal

FieldType = Literal["text", "choice", "integer", "number", "boolean", "media"]
Media = Literal["image", "video", "audio"]
Router = Literal["image", "video"]
Scalar = str | int | float | bool


@dataclass(frozen=True)
class Field:
    """One input of a model."""

    name: str
    """Sume's own name. A dot nests it: `captions.style` is sent as `{"captions": {"style": …}}`."""
    label: str
    type: FieldType
    required: bool = False
    options: tuple[Scalar, ...] = ()
    """The only values allowed. A number can have them too, such as a duration of 4, 6 or 8."""
    minimum: float | None = None
    maximum: float | None = None
    max_length: int = 20_000
    default: Scalar | None = None
    """What a form preselects. It is never added to a script's request."""
    media: Media | None = None
    many: bool = False
    max_count: int | None = None
    main: bool = False
    """Whether a form shows it unfolded."""
    help: str = ""


@dataclass(frozen=True)
class ModelSpec:
    id: str
    name: str
    maker: str
    description: str
    kind: str
    router: Router | None
    """None when neither router serves the model, so it cannot be offered."""
    modes: tuple[str, ...]
    constraints: tuple[str, ...]
    unit: str
    from_micros: int | None
    fields: tuple[Field, ...]
    """What the catalogue says the model takes, in the order of a form."""
    extras: tuple[Field, ...] = ()
    """Router fields that the catalogue neither promises nor rules out. Forms leave them out; callers may try them."""
    sources: tuple[str, ...] = ()
    """For a model that cannot start from text alone, the fields of which it needs at least one."""

    @cached_property
    def accepted(self) -> dict[str, Field]:
        return {field.name: field for field in (*self.fields, *self.extras)}

    @cached_property
    def groups(self) -> frozenset[str]:
        """The names that hold nested fields."""
        return frozenset(name[:at] for name in self.accepted for at, char in enumerate(name) if char == ".")
