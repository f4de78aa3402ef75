import json

from django.utils.html import format_html
from django.utils.safestring import SafeString

from jobs import money

# Django shows this for an empty field, but “None” for an empty method on a row's own page.
EMPTY = "-"


def dollars(micros: int | None) -> str:
    return EMPTY if micros is None else money.as_text(micros)


def pretty_json(value: object) -> SafeString:
    return format_html("<pre>{}</pre>", json.dumps(value, indent=2, ensure_ascii=False))
