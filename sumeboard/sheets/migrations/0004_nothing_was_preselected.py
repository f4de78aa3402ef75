"""A batch that ran with no preselected options keeps none, or each of its rows would be new and paid for again."""

from django.apps.registry import Apps
from django.db import migrations


def keep_none(apps: Apps, schema_editor: object) -> None:
    items = apps.get_model("sheets", "Item").objects
    for sheet in apps.get_model("sheets", "Sheet").objects.filter(preselected={}):
        models = items.filter(batch=sheet.batch_id).values_list("jobs__model", flat=True).distinct()
        sheet.preselected = {model: {} for model in models}
        sheet.save(update_fields=["preselected"])


class Migration(migrations.Migration):
    dependencies = [("sheets", "0003_preselected")]

    operations = [migrations.RunPython(keep_none, migrations.RunPython.noop)]
