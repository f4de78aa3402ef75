"""Works out what a client's columns are for, from their headings and what is in them."""

import re
from collections.abc import Collection, Sequence

from jobs.sume.catalog import Field, ModelSpec
from sumeboard.sheets import photos
from sumeboard.sheets.planning import values
from sumeboard.sheets.reading import Table, heading_key
from sumeboard.sheets.reading.cells import as_ratio
from sumeboard.sheets.recipe import PHOTOS, RATIO, Recipe

IDENTITIES = ("sku", "id", "productid", "itemid", "code", "productcode", "article", "articlenumber", "ean", "gtin")
RATIOS = ("ratio", "aspectratio", "aspect")
RATIOS_IF_THEY_LOOK_IT = ("format", "size", "crop")
REFERENCES = re.compile(r"(?:source|product|reference)?(?:photo|image|picture|reference)s?(?:urls?|links?|files?)?\d*")


def guess_identity(table: Table) -> str:
    """A column named like one, or else the first that differs in every row."""
    unique = (column for column in table.columns if len(set(table.filled(column))) == len(table.rows))
    return next(filter(None, map(table.column, IDENTITIES)), None) or next(unique, "")


def holds_ratios(table: Table, column: str) -> bool:
    key = heading_key(column)
    if key not in (*RATIOS, *RATIOS_IF_THEY_LOOK_IT):
        return False
    filled = table.filled(column)
    return key in RATIOS or (bool(filled) and all(":" in text and as_ratio(text) for text in filled))


def guess_columns(table: Table, recipe: Recipe, specs: Sequence[ModelSpec], chosen: dict[str, str]) -> dict[str, str]:
    """Adds to the `chosen` columns. A guess never overrules a choice."""
    columns, taken = dict(chosen), {*chosen.values(), *recipe.options}
    fields = [field for spec in specs for field in spec.fields if field.name != "prompt"]
    dropped = {photos.file_key(name) for name in recipe.photos}
    takes_photos = all(values.photo_field(spec, recipe.photo_field) for spec in specs)
    for column in table.columns:
        if column in chosen:
            continue
        if field := next(
            (one for one in fields if one.name not in taken and _fills(table, column, one, dropped)), None
        ):
            columns[column] = field.name
            taken.add(field.name)
        elif takes_photos and REFERENCES.fullmatch(heading_key(column)) and _names_files(table, column, dropped):
            columns[column] = PHOTOS
    return {column: name for column, name in columns.items() if name and not (name == RATIO and recipe.ratios)}


def _fills(table: Table, column: str, field: Field, dropped: Collection[str]) -> bool:
    """The heading is not enough: a client's “Quality” may be the cloth's."""
    if field.name == RATIO:
        return holds_ratios(table, column)
    if heading_key(column) not in (heading_key(field.name), heading_key(field.label)):
        return False
    if field.type == "media":
        return _names_files(table, column, dropped)
    return any(values.suits(field, text) for text in table.filled(column))


def _names_files(table: Table, column: str, dropped: Collection[str]) -> bool:
    names = (name for text in table.filled(column) for name in values.files_in(text))
    return any(name.startswith(("https://", "asset:")) or photos.file_key(name) in dropped for name in names)
