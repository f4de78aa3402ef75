from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import product
from uuid import UUID

from jobs.actions.catalogue import offered_model
from jobs.actions.quote import MOST_JOBS, Checker
from jobs.models import Asset
from jobs.models.assets import HANDLE_PREFIX
from jobs.sume.catalog import ALIASES
from sumeboard.accounts.actor import Actor
from sumeboard.accounts.models import Project
from sumeboard.library.models import Preset
from sumeboard.sheets import photos
from sumeboard.sheets.models import Sheet
from sumeboard.sheets.planning import mapping, prompts, values
from sumeboard.sheets.planning.orders import RowPlanner
from sumeboard.sheets.planning.plans import Fault, Plan, PlannedRow, Variant
from sumeboard.sheets.preselection import preselected
from sumeboard.sheets.reading import LINE, Row, Source, Table, Unreadable, find_table
from sumeboard.sheets.reading.cells import as_ratio, tidy
from sumeboard.sheets.recipe import PHOTOS, RATIO, Recipe
from sumeboard.web.problems import Invalid

LONGEST_ROW_NAME = 200


def table_of(source: Source, recipe: Recipe) -> Table:
    """With the recipe's fixes in it."""
    wanted = [*prompts.names_in(recipe.template), *filter(None, [recipe.identity])]
    table = find_table(source, wanted, worksheets=recipe.worksheets, header_row=recipe.header_row)
    mapped = {table.column(column) for column, name in recipe.columns.items() if ALIASES.get(name, name) == RATIO}
    ratios = [column for column in table.columns if column in mapped or mapping.holds_ratios(table, column)]

    def mended(row: Row) -> Row:
        fixes = recipe.fixes.get(row.key, {})
        cells = row.values | {column: tidy(text) for name, text in fixes.items() if (column := table.column(name))}
        cells |= {column: as_ratio(cells[column]) or cells[column] for column in ratios}
        return replace(row, values=cells, doubt="" if fixes else row.doubt)

    return replace(table, rows=tuple(map(mended, table.rows)))


def make_plan(
    actor: Actor, project: Project, sheet: Sheet | None, source: Source, recipe: Recipe, unsaved: Iterable[Asset] = ()
) -> Plan:
    """Goes as far as it can, and lists what stopped it. `unsaved` stand in for photos that were not uploaded."""
    plan = Plan()
    preset = _choose_models(plan, actor, project, recipe)
    plan.preselected = {one.pk: preselected(one.spec) for one in plan.models} | (sheet.preselected if sheet else {})
    try:
        plan.table = table = table_of(source, recipe)
    except Unreadable as problem:
        plan.recipe_faults.append(Fault(problem.message, setting="worksheets"))
        return plan

    plan.template = recipe.template.replace("\r\n", "\n").strip() or (f"{{{LINE}}}" if table.column(LINE) else "")
    template = prompts.Template(plan.template, table)
    plan.recipe_faults += _faults_in_template(plan, template, table)
    _map_columns(plan, recipe, table)
    plan.recipe_faults += _faults_in_mapping(plan, recipe)
    plan.variants = _variants(plan, recipe)
    _choose_rows(plan, recipe, table)

    uuids = [UUID(handle.removeprefix(HANDLE_PREFIX)) for handle in recipe.photos.values()]
    stored = Asset.objects.visible_to(actor).in_bulk(uuids, field_name="uuid").values()
    assets = {asset.handle: asset for asset in (*stored, *unsaved)}
    planner = RowPlanner(plan, recipe, template, preset, Checker(actor, assets), assets)
    named = {file for planned in plan.rows for _, file in planner.files_named(planned)}
    # Skipped rows keep their photos, or A-1 would be given those of A-1-XL.
    matched = photos.match(recipe.photos.keys() - named, [_name(row, plan.identity) for row in table.rows])
    for planned in plan.rows:
        planner.fill(planned, matched.get(planned.name, []))
    plan.recipe_faults = list(dict.fromkeys(plan.recipe_faults))
    plan.spare_photos = sorted(recipe.photos.keys() - named.union(*matched.values()))
    return plan


def _choose_models(plan: Plan, actor: Actor, project: Project, recipe: Recipe) -> Preset | None:
    presets = Preset.objects.visible_to(actor).usable_in(project).select_related("model")
    preset = presets.filter(pk=recipe.preset_id).first() if recipe.preset_id else None
    if recipe.preset_id and not preset:
        plan.recipe_faults.append(
            Fault("The preset is gone, or is someone's own. Choose another.", setting="preset_id")
        )
    if not (wanted := recipe.models or ((preset.model_id,) if preset else ())):
        plan.recipe_faults.append(Fault("Choose a model.", setting="models"))
    for model_id in dict.fromkeys(wanted):
        try:
            plan.models.append(offered_model(model_id))
        except Invalid as invalid:
            plan.recipe_faults.append(Fault(f"{model_id}: {invalid.fields['model']}", setting="models"))
    return preset


def _faults_in_template(plan: Plan, template: prompts.Template, table: Table) -> Iterator[Fault]:
    for name in list(dict.fromkeys(template.unknown))[: prompts.MOST_COLUMNS_NAMED]:
        yield Fault(
            f"{prompts.no_such_column(name, table)} For the text itself, write {{{{{name}}}}}.", setting="template"
        )
    prompt_fields = [model.spec.accepted.get("prompt") for model in plan.models]
    if not plan.template and (not plan.models or any(field and field.required for field in prompt_fields)):
        yield Fault(f"Write a prompt, such as “A photo of {{{table.columns[0]}}}”.", setting="template")
    if plan.template and plan.models and not any(prompt_fields):
        yield Fault(f"{plan.models[0]} takes no prompt.", setting="template")


def _map_columns(plan: Plan, recipe: Recipe, table: Table) -> None:
    chosen = {}
    for name, field in recipe.columns.items():
        if column := table.column(name):
            chosen[column] = ALIASES.get(field, field)
        elif field:
            plan.recipe_faults.append(Fault(prompts.no_such_column(name, table), setting="columns"))
    # In the order of their names, so that moving a column does not reorder a row's references.
    guessed = mapping.guess_columns(table, recipe, [model.spec for model in plan.models], chosen)
    plan.columns = dict(sorted(guessed.items(), key=lambda pair: photos.order(pair[0])))
    plan.identity = (table.column(recipe.identity) or "") if recipe.identity else mapping.guess_identity(table)
    if recipe.identity and not plan.identity:
        plan.recipe_faults.append(Fault(prompts.no_such_column(recipe.identity, table), setting="identity"))


def _faults_in_mapping(plan: Plan, recipe: Recipe) -> Iterator[Fault]:
    fields = {name: field for model in plan.models for name, field in model.spec.accepted.items() if name != "prompt"}
    for name, count in Counter(plan.columns.values()).items():
        if name == PHOTOS or not plan.models:
            continue
        if name not in fields:
            yield Fault(f"A column cannot fill “{name}” for {plan.models[0]}.", setting="columns")
        elif count > 1 and not fields[name].many:
            yield Fault(f"Only one column can be the {fields[name].label.lower()}.", setting="columns")
    if recipe.photos or PHOTOS in plan.columns.values():
        for model in plan.models:
            if not values.photo_field(model.spec, recipe.photo_field):
                yield Fault(f"{model} takes no photos. Choose another model, or remove them.", setting="models")


def _variants(plan: Plan, recipe: Recipe) -> list[Variant]:
    ratios = list(dict.fromkeys(as_ratio(ratio) or ratio for ratio in recipe.ratios)) or [""]
    variants = []
    for model, ratio, take in product(plan.models, ratios, range(1, recipe.takes + 1)):
        words = [model.name if len(plan.models) > 1 else "", ratio, f"take {take}" if recipe.takes > 1 else ""]
        variants.append(Variant(model, ratio, take, " · ".join(filter(None, words)) or model.name))
    return variants


def _choose_rows(plan: Plan, recipe: Recipe, table: Table) -> None:
    skipped = set(recipe.skipped)
    plan.skipped = [row for row in table.rows if row.key in skipped]
    plan.rows = [PlannedRow(row, _name(row, plan.identity)) for row in table.rows if row.key not in skipped]
    if not plan.rows:
        plan.recipe_faults.append(Fault("Every row is left out.", setting="skipped"))
    if plan.job_count > MOST_JOBS:
        too_many = f"{plan.figures}, and a batch has at most {MOST_JOBS:,}. Tick fewer, or split the sheet."
        plan.recipe_faults.append(Fault(too_many, setting="takes"))


def _name(row: Row, identity: str) -> str:
    return row.values.get(identity, "")[:LONGEST_ROW_NAME] or f"Row {row.number}"
