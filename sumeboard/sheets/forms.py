"""What the pages that make a batch send. These only parse: the actions judge."""

from typing import Any

from django import forms
from django.http import QueryDict

from jobs.inputs import flatten
from jobs.models import CatalogueModel
from sumeboard.library.models import Preset
from sumeboard.sheets.models import Version
from sumeboard.sheets.models.sheets import LONGEST_NAME
from sumeboard.sheets.planning import table_of
from sumeboard.sheets.reading import Source, read_file, read_pasted
from sumeboard.sheets.reading.cells import tidy
from sumeboard.sheets.recipe import Recipe
from sumeboard.web.forms import RowId, Styled

# A field's name starts with one of these when the sheet or the model decides the rest of it.
CELL, COLUMN, OPTION = "cell.", "column.", "option."
# The choice that overrules a guess at what a column fills. A blank one leaves it to the guess.
NOTHING = "-"


class ProjectForm(forms.Form):
    project = RowId(required=False)


class PhotosForm(forms.Form):
    draft = forms.UUIDField()


class StartForm(Styled, ProjectForm):
    file = forms.FileField(
        required=False, allow_empty_file=True, widget=forms.FileInput({"accept": ".csv,.tsv,.txt,.xlsx,.xls,.ods"})
    )
    pasted = forms.CharField(
        label="Or paste",
        required=False,
        strip=False,
        widget=forms.Textarea({"rows": 5, "placeholder": "One prompt to a line, or cells copied with their header"}),
    )
    name = forms.CharField(
        required=False,
        max_length=LONGEST_NAME,
        widget=forms.TextInput({"autocomplete": "off"}),
        help_text="The same name again makes a new version, which charges only for rows that are new or changed.",
    )

    def clean(self) -> None:
        has_file, has_text = bool(self.cleaned_data.get("file")), bool(self.cleaned_data.get("pasted", "").strip())
        if has_file and has_text:
            raise forms.ValidationError("There is both a file and pasted text. Clear the text to use the file.")
        if not (has_file or has_text or self.errors):
            raise forms.ValidationError("Choose a sheet, or paste some lines.")

    def source(self) -> Source:
        file = self.cleaned_data["file"]
        return read_file(file.name, file) if file else read_pasted(self.cleaned_data["pasted"])


def recipe_changes(posted: QueryDict, draft: Version) -> dict[str, Any]:
    """For `update_draft`. What the page did not show, such as the cells of other rows, stays as it is."""
    recipe = draft.read_recipe()
    mapped = _starting(COLUMN, posted)
    columns = {column: field for column, field in recipe.columns.items() if column not in mapped}
    changes: dict[str, Any] = {
        **{name: posted.get(name, getattr(recipe, name)) for name in ("template", "identity", "photo_field", "takes")},
        **{name: posted.get(name) or None for name in ("preset_id", "header_row")},
        **{name: posted.getlist(name) for name in ("models", "ratios", "worksheets")},
        "columns": columns | {column: "" if field == NOTHING else field for column, field in mapped.items() if field},
        "fixes": _fixes(posted, draft, recipe),
        "skipped": sorted({*recipe.skipped, *posted.getlist("skip")} - {*posted.getlist("restore")}),
    }
    if "remove_photos" in posted:
        changes |= {"photos": {}, "photo_field": ""}
    chosen = recipe.but(**changes)
    return changes | {"options": _options(posted, chosen), "name": posted.get("name", "").strip() or None}


def typed_rows(posted: QueryDict) -> set[str]:
    return {name.partition(".")[0] for name in _starting(CELL, posted)}


def _starting(prefix: str, posted: QueryDict) -> dict[str, str]:
    return {name.removeprefix(prefix): str(posted[name]) for name in posted if name.startswith(prefix)}


def _fixes(posted: QueryDict, draft: Version, recipe: Recipe) -> dict[str, dict[str, str]]:
    fixes = dict(recipe.fixes)
    if cells := _starting(CELL, posted):
        rows = {row.key: row.values for row in table_of(draft.read_source(), recipe).rows}
        for name, text in cells.items():
            key, _, column = name.partition(".")
            if rows.get(key, {}).get(column) not in (None, tidy(text)):
                fixes[key] = fixes.get(key, {}) | {column: text}
    return fixes


def _options(posted: QueryDict, recipe: Recipe) -> dict[str, Any]:
    """An option goes when the last model that takes it does, as its field has gone from the page."""
    options = flatten(recipe.options) | _starting(OPTION, posted)
    wanted = recipe.models or Preset.objects.filter(pk=recipe.preset_id or 0).values("model")
    accepted = {name for model in CatalogueModel.objects.filter(pk__in=wanted) for name in model.spec.accepted}
    return {name: value for name, value in options.items() if value != "" and (name in accepted or not accepted)}
