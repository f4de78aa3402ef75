"""Inserts thousands of rows while SQLite's one write lock is held.

`bulk_create` builds a model for each row and converts and compiles every one of its fields, which takes several times
as long as the database does. Here one statement serves all rows, and what they share is converted once.
"""

from collections.abc import Mapping, Sequence
from typing import Any

from django.db import DEFAULT_DB_ALIAS, connections, models


def insert_rows(
    example: models.Model,
    rows: Sequence[Mapping[str, Any]],
    *,
    unique_fields: Sequence[str] = (),
    update_fields: Sequence[str] = (),
) -> None:
    """Store a copy of `example` for each row, with the row's values in place of its own. Call it in a transaction.

    All rows name the same columns. A row that is there already, going by `unique_fields`, gets its `update_fields`.
    """
    if not rows:
        return
    database = connections[DEFAULT_DB_ALIAS]
    fields = {field.attname: field for field in example._meta.concrete_fields if not field.primary_key}
    own = [(name, fields.pop(name).get_db_prep_save) for name in rows[0]]
    shared = [field.get_db_prep_save(field.pre_save(example, add=True), database) for field in fields.values()]

    quoted, columns = database.ops.quote_name, [*rows[0], *fields]
    sql = f"INSERT INTO {quoted(example._meta.db_table)} ({', '.join(map(quoted, columns))})"
    sql += f" VALUES ({', '.join(['%s'] * len(columns))})"
    if unique_fields:
        changes = ", ".join(f"{name} = EXCLUDED.{name}" for name in map(quoted, update_fields))
        sql += f" ON CONFLICT ({', '.join(map(quoted, unique_fields))}) DO UPDATE SET {changes}"
    with database.cursor() as cursor:
        cursor.executemany(sql, [[convert(row[name], database) for name, convert in own] + shared for row in rows])
