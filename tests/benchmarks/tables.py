"""Writes millions of rows in a minute, which is ten times too many for building a model each."""

from django.core.management.color import no_style
from django.db import connections, models

CONVERTED = (models.DateField, models.JSONField, models.UUIDField)


class Table:
    def __init__(self, model):
        self.model, self.connection, self.rows = model, connections["default"], []
        fields = model._meta.concrete_fields
        self.blank = {field.attname: self.prepared(field, field.get_default()) for field in fields}
        self.converted = {field.attname: field for field in fields if isinstance(field, CONVERTED)}
        self.last_id = model.objects.aggregate(last=models.Max("pk", default=0))["last"]
        columns = ", ".join(f'"{field.column}"' for field in fields)
        self.insert = f"INSERT INTO {model._meta.db_table} ({columns}) VALUES ({', '.join(['%s'] * len(fields))})"

    def prepared(self, field, value):
        return field.get_db_prep_save(value, self.connection)

    def add(self, **values):
        """The new row's id."""
        self.last_id += 1
        for name in self.converted.keys() & values.keys():
            values[name] = self.prepared(self.converted[name], values[name])
        self.rows.append(tuple((self.blank | values | {"id": self.last_id}).values()))
        return self.last_id

    def flush(self):
        with self.connection.cursor() as cursor:
            cursor.executemany(self.insert, self.rows)
            for statement in self.connection.ops.sequence_reset_sql(no_style(), [self.model]):
                cursor.execute(statement)
        self.rows.clear()


class Tables(dict):
    def __missing__(self, model):
        return self.setdefault(model, Table(model))

    def add(self, model, /, **values):
        return self[model].add(**values)

    def flush(self):
        for table in self.values():
            table.flush()
