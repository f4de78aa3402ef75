"""Shorthand for making batches through the real actions."""

import io
import uuid

from sumeboard.sheets.actions import versions
from sumeboard.sheets.actions.items import Payment
from sumeboard.sheets.reading import read_file

SHEET = "SKU,Product,Colour\n00417,mug,sage\n00418,teapot,ochre\n00502,platter,slate\n"
TEMPLATE = "{product} on {colour} linen"


def draft(actor, text=SHEET, file="Spring.csv", **recipe):
    recipe = {"template": TEMPLATE, "models": ["aurora-2"]} | recipe
    return versions.start_draft(actor, None, read_file(file, io.BytesIO(text.encode())), **recipe)


def confirm(actor, version, *, pilot=None, key=None, **payment):
    return versions.confirm(actor, version.uuid, Payment(key or uuid.uuid4().hex, **payment), pilot=pilot)
