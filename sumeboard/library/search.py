"""The full-text index of prompts and upload names: FTS5 on SQLite, a GIN index on PostgreSQL.

Both are given ready-made terms, so they find the same things. The index is a table of its own that no trigger or
foreign key ties to another, because SQLite drops those whenever a migration rebuilds a table.
"""

from collections.abc import Iterable
from typing import NamedTuple

from django.db import connection
from django.db.models.expressions import RawSQL

from jobs.models import Asset
from jobs.models.assets import AssetQuerySet
from sumeboard.library.search_terms import terms_in, terms_to_find


class Dialect(NamedTuple):
    store: str
    find: str
    prefix: str
    both: str


DIALECTS = {
    "sqlite": Dialect(
        store="INSERT OR REPLACE INTO library_search (rowid, terms) VALUES (%s, %s)",
        find="SELECT rowid FROM library_search WHERE library_search MATCH %s",
        prefix='"{}"*',
        both=" AND ",
    ),
    "postgresql": Dialect(
        store="INSERT INTO library_search (asset_id, terms) VALUES (%s, array_to_tsvector(string_to_array(%s, ' ')))"
        " ON CONFLICT (asset_id) DO UPDATE SET terms = excluded.terms",
        find="SELECT asset_id FROM library_search WHERE terms @@ %s::tsquery",
        prefix="'{}':*",
        both=" & ",
    ),
}


def index(assets: Iterable[Asset]) -> None:
    rows = [(asset.pk, " ".join(terms_in(asset.job.prompt if asset.job else asset.name))) for asset in assets]
    with connection.cursor() as cursor:
        cursor.executemany(DIALECTS[connection.vendor].store, rows)


def index_on_save(instance: Asset, **signal: object) -> None:
    if instance.role != Asset.Role.POSTER:
        index([instance])


def matching(assets: AssetQuerySet, query: str) -> AssetQuerySet:
    """Those with every word of `query`, whole or as the beginning of a longer one."""
    if not (terms := terms_to_find(query)):
        return assets.none()
    dialect = DIALECTS[connection.vendor]
    # A term holds no quote or operator, so what was typed cannot become syntax.
    return assets.filter(pk__in=RawSQL(dialect.find, [dialect.both.join(map(dialect.prefix.format, terms))]))
