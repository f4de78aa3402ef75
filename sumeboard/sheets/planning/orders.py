"""Turns one row into its orders, or into faults that name the cell to blame."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import Any

from jobs.actions.quote import Checked, Checker, Order
from jobs.inputs import flatten
from jobs.models import Asset, CatalogueModel
from jobs.sume.catalog import ALIASES
from sumeboard.library.actions.presets import styled
from sumeboard.library.models import Preset
from sumeboard.sheets import photos
from sumeboard.sheets.planning import values
from sumeboard.sheets.planning.plans import Fault, Plan, PlannedRow
from sumeboard.sheets.planning.prompts import Template
from sumeboard.sheets.preselection import still_taken
from sumeboard.sheets.reading.cells import damage_in
from sumeboard.sheets.recipe import LONGEST_PROMPT, PHOTOS, RATIO, Recipe
from sumeboard.web.problems import Invalid

LONGEST_QUOTED = 60


class RowPlanner:
    def __init__(
        self,
        plan: Plan,
        recipe: Recipe,
        template: Template,
        preset: Preset | None,
        checker: Checker,
        assets: Mapping[str, Asset],
    ) -> None:
        self._plan, self._recipe, self._template, self._checker, self._assets = plan, recipe, template, checker, assets
        self._style = preset.style if preset else ""
        self._fixed = {model.pk: self._fixed_input(model, preset) for model in plan.models}
        self._usual = {model.pk: still_taken(plan.preselected[model.pk], model.spec) for model in plan.models}
        self._dropped = {photos.file_key(name): name for name in recipe.photos}
        fields = {name: field for model in plan.models for name, field in model.spec.accepted.items()}
        self._media = {PHOTOS, *(name for name, field in fields.items() if field.type == "media")}
        self._taken_by_some = set(fields)

    def files_named(self, planned: PlannedRow) -> Iterator[tuple[str, str]]:
        """Each column of references, with each link or dropped file that its cell names."""
        for column, name in self._plan.columns.items():
            if name in self._media:
                for file in values.files_in(planned.row.values[column]):
                    yield column, file if "://" in file else self._dropped.get(photos.file_key(file), file)

    def fill(self, planned: PlannedRow, matched: list[str]) -> None:
        files = [*self.files_named(planned), *(("", name) for name in matched)]
        handles = [self._recipe.photos.get(file, file) for _, file in files]
        planned.photos = [self._assets[handle] for handle in handles if handle in self._assets]
        planned.lacks_photo = bool(self._recipe.photos) and not files
        filled = {name for column, name in self._plan.columns.items() if planned.row.values[column]}
        planned.chosen = filled.union(*self._fixed.values())
        planned.faults = list(self._faults_in_cells(planned, files))

        pieces = self._template.pieces(planned.row.values)
        if (length := sum(map(len, pieces))) > LONGEST_PROMPT:
            planned.faults.append(
                Fault(f"The prompt has {length:,} characters, of {LONGEST_PROMPT:,} at most.", planned.row)
            )
            return
        planned.prompt = styled("".join(pieces).strip(), self._style)
        if self._plan.recipe_faults:
            return
        kinds = dict.fromkeys((variant.model, variant.ratio) for variant in self._plan.variants)
        orders = {kind: order for kind in kinds if (order := self._check(planned, files, *kind))}
        if not planned.faults and len(orders) == len(kinds):
            planned.orders = [orders[variant.model, variant.ratio] for variant in self._plan.variants]

    def _faults_in_cells(self, planned: PlannedRow, files: list[tuple[str, str]]) -> Iterator[Fault]:
        row = planned.row
        if row.doubt:
            yield Fault(row.doubt, row)
        for slot in self._template.slots:
            if not row.values[slot.column] and not slot.optional:
                yield Fault("It is empty, and the prompt needs it.", row, slot.column)
        for column in dict.fromkeys([*(slot.column for slot in self._template.slots), *self._plan.columns]):
            if damage := damage_in(row.values[column]):
                yield Fault(damage, row, column)
        for column, file in files:
            if file not in self._recipe.photos and "://" not in file and not file.startswith("asset:"):
                planned.lacks_photo = True
                yield Fault(f"No dropped file is called “{file[:LONGEST_QUOTED]}”.", row, column)
        if planned.lacks_photo and not files:
            yield Fault(f"No photo's name starts with “{planned.name[:LONGEST_QUOTED]}”.", row, self._plan.identity)

    def _check(
        self, planned: PlannedRow, files: list[tuple[str, str]], model: CatalogueModel, ratio: str
    ) -> Checked | None:
        inputs, blamed = self._input(planned, files, model, ratio)
        try:
            return self._checker.check(Order(model.pk, inputs))
        except Invalid as invalid:
            for name, message in invalid.fields.items():
                self._blame(planned, model, name, message, blamed.get(name), inputs.get(name))
            return None

    def _input(
        self, planned: PlannedRow, files: list[tuple[str, str]], model: CatalogueModel, ratio: str
    ) -> tuple[dict[str, Any], dict[str, str]]:
        """The input, and the column from which each of the row's own fields comes."""
        spec, blamed = model.spec, {"prompt": ""}
        inputs = ({"prompt": planned.prompt} if self._plan.template else {}) | self._usual[model.pk]
        inputs |= self._fixed[model.pk]
        if "prompt" not in spec.accepted and "prompt" in self._taken_by_some:
            inputs.pop("prompt", None)
        for column, name in self._plan.columns.items():
            if name in spec.accepted and name not in inputs:
                blamed[name] = column
            if name in spec.accepted and name not in self._media and (text := planned.row.values[column]):
                inputs[name], blamed[name] = values.read(spec.accepted[name], text), column
        if ratio:
            inputs[RATIO] = ratio

        for_photos = values.photo_field(spec, self._recipe.photo_field)
        links = defaultdict[str, list[str]](list)
        for column, file in files:
            name = self._plan.columns.get(column, PHOTOS)
            name = for_photos.name if name == PHOTOS and for_photos else name
            links[name].append(self._recipe.photos.get(file, file))
            blamed[name] = column
        for name, own in links.items():
            if name in spec.accepted and spec.accepted[name].many:
                shared = inputs.get(name)
                inputs[name] = list(dict.fromkeys(own)) + (shared if isinstance(shared, list) else [])
            else:
                inputs[name] = own[0] if len(own) == 1 else own
        return inputs, blamed

    def _blame(
        self, planned: PlannedRow, model: CatalogueModel, name: str, message: str, column: str | None, value: object
    ) -> None:
        field = model.spec.accepted.get(name)
        if field and field.type == "media" and not field.many and isinstance(value, list):
            message = f"Give one file, not {len(value)}."
        about = field.label if field else name
        if name != "prompt" and name not in self._media and value is not None:
            about += f" “{str(value)[:LONGEST_QUOTED]}”"
        message = f"{about}{f' for {model}' if len(self._plan.models) > 1 else ''}: {message}"
        if column is None and name not in self._media:
            setting = "ratios" if name == RATIO and self._recipe.ratios else "options"
            self._plan.recipe_faults.append(Fault(message, setting=setting))
            return
        fault = Fault(message, planned.row, column or "")
        if not any(said == fault or said.column == column or name == "prompt" for said in planned.faults):
            planned.faults.append(fault)

    def _fixed_input(self, model: CatalogueModel, preset: Preset | None) -> dict[str, Any]:
        """Leaves out an option that is meant for another model, but never a reference."""
        accepted, fixed = model.spec.accepted, dict[str, Any]()
        others = [*self._plan.models, *([preset.model] if preset else [])]
        for written, value in (flatten(preset.input if preset else {}) | flatten(self._recipe.options)).items():
            name = written if written in accepted else ALIASES.get(written, written)
            if name == "prompt" or value in ("", None):
                continue
            if field := accepted.get(name):
                value = values.files_in(value) if field.many and isinstance(value, str) else value
                fixed[name] = values.read(field, value) if isinstance(value, str) else value
            elif not any(name in other.spec.accepted and other.spec.accepted[name].type != "media" for other in others):
                fixed[name] = value
        return fixed
