from django.apps.registry import Apps
from django.db import migrations
from django.db.backends.base.schema import BaseDatabaseSchemaEditor

TABLE = {
    # The ascii tokenizer splits our terms at the spaces between them, and nowhere else.
    "sqlite": ["CREATE VIRTUAL TABLE library_search USING fts5(terms, tokenize=ascii, detail=none, columnsize=0)"],
    "postgresql": [
        "CREATE TABLE library_search (asset_id bigint PRIMARY KEY, terms tsvector NOT NULL)",
        "CREATE INDEX library_search_terms ON library_search USING gin (terms)",
    ],
}


def create(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    for statement in TABLE[schema_editor.connection.vendor]:
        schema_editor.execute(statement)


def drop(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    schema_editor.execute("DROP TABLE library_search")


class Migration(migrations.Migration):
    dependencies = [("library", "0001_initial")]

    operations = [migrations.RunPython(create, drop)]
