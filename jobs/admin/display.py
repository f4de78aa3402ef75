import json

from django.utils.html import format_html
from django.utils.safestring import SafeString

from jobs import money


def dollars(micros: int | None) -> str | None:
    return None if micros is None else money.as_text(micros)


def pretty_json(value: object) -> SafeString:
    return format_html("<pre>{}</pre>", json.dumps(value, indent=2, ensure_ascii=False))
