from django.core.management import call_command
from django.db import migrations
from django.db.backends.base.schema import BaseDatabaseSchemaEditor


def create(apps: object, editor: BaseDatabaseSchemaEditor) -> None:
    call_command("createcachetable", database=editor.connection.alias, verbosity=0)


class Migration(migrations.Migration):
    """The table in which sign-in attempts are counted."""

    dependencies = [("accounts", "0002_general_project")]
    operations = [migrations.RunPython(create, migrations.RunPython.noop)]
