"""Text with a cell's words in it, such as `{sku}_{ratio}`."""

import re

from sumeboard.sheets.places import Place
from sumeboard.sheets.planning.prompts import BRACES, LIKE_A_NAME, is_optional
from sumeboard.sheets.reading import heading_key
from sumeboard.web.problems import Invalid


def words_of(place: Place) -> dict[str, str]:
    return {"row": place.row_name} | place.words


def fill(pattern: str, words: dict[str, str], *, field: str, allow_empty: bool = False) -> str:
    """Braces mean what they do in a sheet's prompt. `field` names the input that a fault is in."""
    by_key = {heading_key(name): value for name, value in words.items()}

    def word(match: re.Match[str]) -> str:
        doubled, name = match.groups()
        if name is None:
            return f"{{{doubled}}}"
        if (value := by_key.get(heading_key(name))) is not None:
            if not (value or allow_empty or is_optional(name)):
                raise Invalid({field: f"{match[0]} is empty. Write {{{name}?}} if it may be."})
            return value
        if LIKE_A_NAME.fullmatch(name):
            raise Invalid({field: f"There is no {match[0]}. Use {placeholders(words)}."})
        return match[0]

    return BRACES.sub(word, pattern)


def placeholders(words: dict[str, str]) -> str:
    return ", ".join(f"{{{name}}}" for name in dict.fromkeys(map(str.lower, words)))
