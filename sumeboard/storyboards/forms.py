"""These only parse. The actions judge the values."""

from typing import Any
from uuid import UUID

from django import forms

from jobs.inputs import as_text
from jobs.models import CatalogueModel
from jobs.sume.catalog import Field
from jobs.sume.catalog.specs import Scalar
from sumeboard.shell.paying import PayingForm
from sumeboard.storyboards import orders
from sumeboard.storyboards.actions.making import Wish
from sumeboard.storyboards.models import LONGEST_PROMPT, LONGEST_SCENE_SECONDS, RATIOS, Kind, Storyboard
from sumeboard.web.forms import RowId, Styled

SHOTS_HELP = (
    "One scene a line. For more than a prompt, write caption | prompt | motion | seconds, "
    "or paste those columns from a spreadsheet."
)
SHOTS_EXAMPLE = (
    "The harbour wakes | Wide shot of a harbour at dawn | Slow push in | 5\n"
    "First coffee | A fisher pours coffee on deck | Steam rises | 4"
)


def _text(label: str, rows: int, help: str = "", *, required: bool = False, **attributes: object) -> forms.CharField:
    widget = forms.Textarea({"rows": rows, **attributes})
    return forms.CharField(label=label, required=required, help_text=help, widget=widget)


class ShotsForm(Styled, forms.Form):
    shots = _text("Shot list", 10, SHOTS_HELP, required=True, placeholder=SHOTS_EXAMPLE)


class BoardForm(Styled, forms.Form):
    name = forms.CharField(max_length=150)
    ratio = forms.ChoiceField(choices=[(ratio, ratio) for ratio in RATIOS])
    style = _text("Style", 2, "Added to every scene’s prompt.", maxlength=LONGEST_PROMPT)


class NewBoardForm(BoardForm, ShotsForm):
    project = RowId()


class SceneForm(Styled, forms.Form):
    """Whichever of these were sent."""

    use_required_attribute = False

    caption = forms.CharField(required=False, max_length=300, help_text="The client sees this.")
    seconds = forms.IntegerField(min_value=1, max_value=LONGEST_SCENE_SECONDS)
    prompt = _text("Prompt", 3, maxlength=LONGEST_PROMPT)
    motion = _text(
        "Motion prompt", 2, "What moves in the clip. If empty, the prompt is used.", maxlength=LONGEST_PROMPT
    )
    number = forms.IntegerField()
    still = forms.UUIDField()
    clip = forms.UUIDField()

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        if self.is_bound:
            self.fields = {name: field for name, field in self.fields.items() if name in self.data}


class PressForm(PayingForm):
    shown = forms.CharField(required=False, max_length=64)


class ModelChoice:
    """A model and its priced settings: as given where that is on offer, else as last used here, else the usual."""

    def __init__(self, board: Storyboard, kind: Kind, given: dict[str, Any]) -> None:
        self.kind = kind
        self.models = orders.models_for(board, kind)
        last = orders.last_job(board, kind)
        by_id = {model.pk: model for model in self.models}
        usual = by_id.get(last.model_id) if last else None
        self.model: CatalogueModel | None = by_id.get(given.get("model", ""), usual or next(iter(self.models), None))
        # Another model's settings may be among this one's dearest, so they are not carried over.
        if given.get("settings_of") != (self.model and self.model.pk):
            given = last.input if last and self.model == usual else {}
        self.fields = [field for field in orders.settings_of(self.model.spec) if _options(field)] if self.model else []
        self.settings = {field.name: _chosen(field, given) for field in self.fields}

    def wish(self, scene: UUID | None = None, edits: dict[str, Any] | None = None) -> Wish:
        return Wish(self.kind, self.model.pk if self.model else "", self.settings, scene, edits or {})

    @property
    def selects(self) -> list[tuple[Field, list[tuple[str, str, bool]]]]:
        """Each setting, with its options' values and labels, and which is chosen."""
        return [
            (field, [(str(one), as_text(one), one == self.settings[field.name]) for one in _options(field)])
            for field in self.fields
        ]


def _options(field: Field) -> tuple[Scalar, ...]:
    return (True, False) if field.type == "boolean" else field.options


def _chosen(field: Field, given: dict[str, Any]) -> Scalar:
    usual = _options(field)[0] if field.default is None else field.default
    return {str(option): option for option in _options(field)}.get(str(given.get(field.name)), usual)
