"""Reads pages and answers as the browser's scripts do."""

import json
import re

HTMX = {"HX-Request": "true"}


def toast(response):
    return json.loads(response["HX-Trigger"])["toast"]["message"]


def pulse(response):
    return json.loads(response["HX-Trigger"])["pulse"]


def shown(page):
    """What `live.js` would report of a page."""
    regions = {}
    for region, key, version in re.findall(r'id="(\w+)-\w+" data-key="(\w+)" data-version="([\w-]+)"', page.text):
        regions.setdefault(region, []).append(f"{key}.{version}")
    return {region: " ".join(pieces) for region, pieces in regions.items()}


def jobs_on(page):
    return re.findall(r'data-job="([\w-]+)"', page.text)


def filled(client, **changes):
    """The composer as it would be posted, once it shows the model in `changes`."""
    form = client.post("/compose/", {"prompt": "a paper boat"} | changes).context["form"]
    values = {name: "" if value is None else value for name, value in form.values().items()}
    return values | {"press": form["press"].value(), "options_of": form.spec.id} | changes
