"""Turns text in any script into terms, each of which a search matches by its beginning.

Neither database can find the words in Chinese, Japanese or Thai, nor a Korean noun under its particle. Such text is
cut into a short piece from every character on, so that a word of any length is found wherever it begins.
"""

import re
import unicodedata
from collections.abc import Iterator
from itertools import groupby

PIECE = 3
# Both keep a document within what a PostgreSQL tsvector holds.
LONGEST_TERM = 40
LONGEST_TEXT = 50_000

UNSPACED = re.compile(
    "(["
    "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff"  # Thai, Lao, Burmese, Khmer
    "\u1100-\u11ff\uac00-\ud7ff"  # Hangul
    "\u3005-\u30ff\u31f0-\u31ff"  # Kana
    "\u3400-\u9fff\uf900-\ufaff\U00020000-\U000323af"  # Han
    "]+)"
)
# What people leave out when they type: accents, Hebrew and Arabic vowels, and the style of an emoji.
OPTIONAL_MARKS = re.compile("[\u0300-\u036f\u0591-\u05bd\u064b-\u0652\ufe00-\ufe0f]")


def terms_in(text: str) -> list[str]:
    """What to index."""
    return _terms(text, shortest_piece=1)


def terms_to_find(query: str) -> list[str]:
    """What must all be found. The short pieces at the end of a word would add nothing."""
    return _terms(query, shortest_piece=PIECE)


def _terms(text: str, *, shortest_piece: int) -> list[str]:
    terms: list[str] = []
    for word in _words(text):
        if UNSPACED.match(word):
            starts = range(max(len(word) - shortest_piece, 0) + 1)
            terms += (word[start : start + PIECE] for start in starts)
        else:
            terms.append(word[:LONGEST_TERM])
    return list(dict.fromkeys(terms))


def _words(text: str) -> Iterator[str]:
    plain = OPTIONAL_MARKS.sub("", unicodedata.normalize("NFKD", text).casefold())
    for kind, characters in groupby(unicodedata.normalize("NFC", plain)[:LONGEST_TEXT], _kind):
        if kind == "letter":
            yield from filter(None, UNSPACED.split("".join(characters)))
        elif kind == "emoji":
            yield from characters


def _kind(character: str) -> str:
    # Not a regular expression's \w, which would break Hindi and Thai at every vowel.
    category = unicodedata.category(character)
    return "letter" if category[0] in "LMN" else "emoji" if category == "So" else "gap"
