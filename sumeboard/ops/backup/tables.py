"""Rows as lines of JSON, after a line of column names. Both databases take each value just as it is written here.

They go through cursors and not models, which would be ten times slower and would renew every `auto_now` time.
"""

import base64
import gzip
import json
from datetime import date, datetime
from decimal import Decimal
from itertools import islice
from typing import IO, Any
from uuid import UUID

from django.apps.registry import Apps
from django.db import connection
from django.db.models import Model

# What only a running process needs. Sessions too: some have been ended since.
LEFT_OUT = ("django_q.", "jobs.Heartbeat", "jobs.Lease", "sessions.")
SUFFIX = ".jsonl.gz"
ROWS_AT_ONCE = 200


def kept(apps: Apps) -> dict[str, type[Model]]:
    """The model of each table that a backup holds, by the table's file name."""
    return {
        model._meta.db_table + SUFFIX: model
        for model in apps.get_models(include_auto_created=True)
        if not (model._meta.proxy or model._meta.label.startswith(LEFT_OUT))
    }


def allow_pauses() -> None:
    """PostgreSQL would take this transaction for a frozen machine's."""
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute("SET LOCAL idle_in_transaction_session_timeout = 0")


def dump(model: type[Model], file: IO[bytes]) -> int:
    """Returns how many rows."""
    encode = json.JSONEncoder(default=_as_json, separators=(",", ":"), check_circular=False).encode
    columns, count = _columns(model), 0
    with gzip.GzipFile(fileobj=file, mode="wb", compresslevel=1) as lines, connection.chunked_cursor() as cursor:
        lines.write(f"{encode(columns)}\n".encode())
        cursor.execute(f"SELECT {_quoted(*columns)} FROM {_quoted(model._meta.db_table)}")
        while rows := cursor.fetchmany(ROWS_AT_ONCE):
            lines.write("".join(f"{encode(row)}\n" for row in rows).encode())
            count += len(rows)
    return count


def load(model: type[Model], file: IO[bytes]) -> int:
    """Replace the table's rows, such as those that a migration made. Returns how many it now has."""
    table, columns = _quoted(model._meta.db_table), _columns(model)
    decode = json.JSONDecoder(object_hook=lambda binary: base64.b64decode(binary["base64"])).decode
    with gzip.open(file, "rt", encoding="ascii") as lines, connection.cursor() as cursor:
        listed = json.loads(next(lines, "[]"))
        if sorted(listed) != sorted(columns):
            raise ValueError(f"the columns of {table} are not those of its release")
        cursor.execute(f"DELETE FROM {table}")
        if connection.vendor == "sqlite":
            insert = f"INSERT INTO {table} ({_quoted(*listed)}) VALUES ({', '.join(['%s'] * len(listed))})"
            while rows := [decode(line) for line in islice(lines, ROWS_AT_ONCE)]:
                cursor.executemany(insert, rows)
        else:
            with connection.wrap_database_errors, cursor.copy(f"COPY {table} ({_quoted(*listed)}) FROM STDIN") as copy:
                for line in lines:
                    copy.write_row(decode(line))
    return model._base_manager.count()


def _columns(model: type[Model]) -> list[str]:
    return [str(field.column) for field in model._meta.local_concrete_fields]


def _quoted(*names: str) -> str:
    return ", ".join(map(connection.ops.quote_name, names))


def _as_json(value: Any) -> Any:
    """As Django stores it in SQLite. A JSON column arrives as text, so an object can only stand for bytes."""
    match value:
        case datetime():
            return str(value.replace(tzinfo=None))  # Django's connections are in UTC.
        case UUID():
            return value.hex
        case bytes() | memoryview():
            return {"base64": base64.b64encode(value).decode()}
        case date() | Decimal():
            return str(value)
    raise TypeError(f"A backup cannot hold a {type(value).__name__}.")
