"""Reads pages and answers as the browser's scripts do."""

import json
import re
from html.parser import HTMLParser

HTMX = {"HX-Request": "true"}


def toast(response):
    return json.loads(response["HX-Trigger"])["toast"]["message"]


def pulse(response):
    return json.loads(response["HX-Trigger"])["pulse"]


def shown(page):
    """What `live.js` would report of a page."""
    regions = {}
    for region, key, version in re.findall(r'id="(\w+)-[\w-]+" data-key="([\w-]+)" data-version="([\w-]+)"', page.text):
        regions.setdefault(region, []).append(f"{key}.{version}")
    return {region: " ".join(pieces) for region, pieces in regions.items()}


def jobs_on(page):
    return re.findall(r'data-job="([\w-]+)"', page.text)


def filled(client, **changes):
    """The composer as it would be posted, once it shows the model in `changes` and its price."""
    given = {"prompt": "a paper boat", "project": client.get("/").context["form"].project.pk} | changes
    page = client.post("/compose/", given)
    return as_posted(page) | {"project": given["project"]} | changes


def as_posted(page):
    """What a browser would send of the composer on a page."""
    reader = FormReader()
    reader.feed(page.text[page.text.index('<form id="composer"') :].partition("</form>")[0])
    return {name: values if len(values) > 1 else values[0] for name, values in reader.values.items()}


class FormReader(HTMLParser):
    def __init__(self):
        super().__init__()
        self.values, self.name, self.in_textarea = {}, None, False

    def handle_starttag(self, tag, attributes):
        given = dict(attributes)
        self.name, self.in_textarea = given.get("name", self.name), tag == "textarea"
        if tag == "input" and "name" in given and (given["type"] not in ("radio", "checkbox") or "checked" in given):
            self.values.setdefault(self.name, []).append(given.get("value", ""))
        elif tag == "option" and ("selected" in given or self.name not in self.values):
            self.values[self.name] = [given["value"]]

    def handle_data(self, text):
        if self.in_textarea:
            self.values[self.name], self.in_textarea = [text.removeprefix("\n")], False
