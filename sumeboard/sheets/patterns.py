"""Text with a cell's words in it, such as `{sku}_{ratio}`."""

import re

from sumeboard.sheets.places import Place
from sumeboard.sheets.planning.prompts import BRACES, LIKE_A_NAME
from sumeboard.web.problems import Invalid


def words_of(place: Place) -> dict[str, str]:
    return {"row": place.row_name} | {_key(name): str(value) for name, value in place.words.items()}


def fill(pattern: str, words: dict[str, str], *, field: str) -> str:
    """Braces mean what they do in a sheet's prompt. `field` names the input that a fault is in."""

    def word(match: re.Match[str]) -> str:
        doubled, name = match.groups()
        if name is None:
            return f"{{{doubled}}}"
        if (value := words.get(_key(name))) is not None:
            return value
        if LIKE_A_NAME.fullmatch(name):
            raise Invalid({field: f"There is no {match[0]}. Use {placeholders(words)}."})
        return match[0]

    return BRACES.sub(word, pattern)


def placeholders(words: dict[str, str]) -> str:
    return ", ".join(f"{{{name}}}" for name in words)


def _key(name: str) -> str:
    return " ".join(name.split()).casefold().removesuffix("?")
