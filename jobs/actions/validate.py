"""Checks a request against what its model takes, before anything is stored or sent."""

import ipaddress
import math
import re
from collections.abc import Iterator, Mapping
from itertools import islice
from typing import Any
from urllib.parse import urlsplit

from jobs.models.assets import HANDLE_PREFIX
from jobs.sume.catalog import ALIASES, RESERVED, Field, ModelSpec
from sumeboard.web.problems import Invalid

MAX_FIELDS = 100
MAX_ITEMS = 100
MAX_URL_LENGTH = 4096
MAX_SHOWN_NAME = 60
# The largest whole number that every JSON reader keeps exactly.
MAX_NUMBER = 2**53

# PostgreSQL cannot store NUL, and UTF-8 cannot encode half of a surrogate pair.
UNSTORABLE = re.compile("[\x00\ud800-\udfff]")
NOT_IN_A_URL = re.compile(r"[\s\x00-\x1f\x7f\\]")
# The last label starts with a letter, or 127.1 and 0x7f.1 would pass for names.
HOST_NAME = re.compile(r"(?:[\w-]+\.)+[^\W\d][\w-]*")
HANDLE = re.compile(HANDLE_PREFIX + r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}")
PRIVATE_SUFFIXES = (".localhost", ".local", ".internal", ".lan", ".home.arpa")


def validate(spec: ModelSpec, input: Mapping[str, Any], *, partial: bool = False) -> dict[str, Any]:
    """The input to store and send, nested as Sume wants it, with nothing added. Raises Invalid naming each fault.

    A `partial` input, such as a preset's, may lack what a job needs.
    """
    given = list(islice(_flatten(input, spec.groups), MAX_FIELDS + 1))
    if len(given) > MAX_FIELDS:
        raise Invalid({"input": f"Give at most {MAX_FIELDS} fields."})

    values: dict[str, Any] = {}
    faults: dict[str, str] = {}
    for written, value in given:
        name = written if written in spec.accepted else ALIASES.get(written, written)
        if name not in spec.accepted:
            faults[_shown(written)] = _not_taken(spec, name)
        elif name in values:
            faults[name] = "Give this only once."
        elif fault := _fault(spec.accepted[name], value):
            faults[name] = fault
        values[name] = value

    if not partial:
        faults |= _lacking(spec, values)
    if faults := faults | dict(_given_twice(spec, values)):
        raise Invalid(faults)
    return _nest(values)


def _flatten(input: Mapping[str, Any], groups: frozenset[str], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in input.items():
        name = f"{prefix}{key}"
        if name in groups and isinstance(value, Mapping):
            yield from _flatten(value, groups, f"{name}.")
        else:
            yield name, value


def _nest(values: Mapping[str, Any]) -> dict[str, Any]:
    nested: dict[str, Any] = {}
    for name, value in values.items():
        *groups, leaf = name.split(".")
        holder = nested
        for group in groups:
            holder = holder.setdefault(group, {})
        holder[leaf] = value
    return nested


def _shown(name: str) -> str:
    """A caller's own field name, made safe to repeat."""
    return UNSTORABLE.sub("\N{REPLACEMENT CHARACTER}", name[:MAX_SHOWN_NAME])


def _not_taken(spec: ModelSpec, name: str) -> str:
    if name in RESERVED:
        return "This is reserved for Sumeboard. Leave it out."
    if name in spec.groups:
        return "Give an object."
    if name == "prompt":
        return f"{spec.name} takes no prompt."
    return f"{spec.name} does not take this. It takes {', '.join(field.name for field in spec.fields)}."


def _lacking(spec: ModelSpec, values: Mapping[str, Any]) -> Iterator[tuple[str, str]]:
    if spec.sources and not any(name in values for name in spec.sources):
        yield spec.sources[0], f"{spec.name} needs one of {', '.join(spec.sources)}."
    for field in spec.fields:
        if field.required and field.name not in values:
            yield field.name, _missing(field)
    if "end_image_url" in values and "end_image_url" in spec.accepted and "image_url" not in values:
        yield "end_image_url", "A last frame needs a first frame (image_url)."


def _given_twice(spec: ModelSpec, values: Mapping[str, Any]) -> Iterator[tuple[str, str]]:
    for group in spec.groups.intersection(values):
        if any(name.startswith(f"{group}.") for name in values):
            yield group, "Give this only once."


def _missing(field: Field) -> str:
    return "Describe what you want to make." if field.name == "prompt" else "This is required."


def _fault(field: Field, value: object) -> str | None:
    if not field.many:
        return _value_fault(field, value)
    most = field.max_count or MAX_ITEMS
    if not isinstance(value, list) or not value:
        return "Give a list of at least one."
    if len(value) > most:
        return f"Give at most {most}, not {len(value)}."
    for position, item in enumerate(value, 1):
        if fault := _value_fault(field, item):
            return f"Item {position}: {fault}"
    return None


def _value_fault(field: Field, value: object) -> str | None:
    if field.options:
        # Python holds True, 1 and 1.0 equal; Sume does not.
        loose = field.type == "number" and not isinstance(value, bool)
        if any(value == option and (loose or type(value) is type(option)) for option in field.options):
            return None
        return f"Choose one of {', '.join(map(str, field.options))}."
    match field.type:
        case "boolean":
            return None if isinstance(value, bool) else "Give true or false."
        case "integer" | "number":
            return _number_fault(field, value)
        case "media":
            return _url_fault(value)
    return _text_fault(field, value)


def _number_fault(field: Field, value: object) -> str | None:
    whole = field.type == "integer"
    if isinstance(value, bool) or not isinstance(value, int | float) or (whole and isinstance(value, float)):
        return "Give a whole number." if whole else "Give a number."
    if isinstance(value, float) and not math.isfinite(value):
        return "Give a finite number."
    least = -MAX_NUMBER if field.minimum is None else field.minimum
    most = MAX_NUMBER if field.maximum is None else field.maximum
    if least <= value <= most:
        return None
    if field.minimum is not None and field.maximum is not None:
        return f"Give {least}." if least == most else f"Give a number from {least} to {most}."
    return f"Give at least {least}." if value < least else f"Give at most {most}."


def _text_fault(field: Field, value: object) -> str | None:
    if not isinstance(value, str):
        return "Give text."
    if len(value) > field.max_length:
        return f"Use at most {field.max_length:,} characters, not {len(value):,}."
    if UNSTORABLE.search(value):
        return "Remove the NUL or broken Unicode character."
    if not value.strip():
        return _missing(field) if field.required else "Give some text, or leave this out."
    return None


def _url_fault(value: object) -> str | None:
    if isinstance(value, str) and len(value) > MAX_URL_LENGTH:
        return f"Use a URL of at most {MAX_URL_LENGTH:,} characters."
    if isinstance(value, str) and (HANDLE.fullmatch(value) or _is_public_https(value)):
        return None
    return "Give the handle of an upload or result, or a public https:// URL that Sume can fetch without signing in."


def _is_public_https(url: str) -> bool:
    """Judged by the text alone: it is Sume that fetches the file, never Sumeboard."""
    if NOT_IN_A_URL.search(url) or UNSTORABLE.search(url):
        return False
    try:
        parts = urlsplit(url)
        if parts.scheme != "https" or parts.port == 0 or "@" in parts.netloc:
            return False
        host = (parts.hostname or "").removesuffix(".")
        if HOST_NAME.fullmatch(host):
            return not host.endswith(PRIVATE_SUFFIXES)
        return ipaddress.ip_address(host).is_global
    except ValueError:
        return False
