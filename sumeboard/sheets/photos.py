"""Matches dropped photos to rows by file name."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Collection, Iterable
from pathlib import PureWindowsPath

WORD = re.compile(r"[^\W_]+")
# A model leans most on its first image, and the contact sheet shows that one.
LEADING_WORDS = frozenset({"front", "main", "hero"})

Words = tuple[str, ...]


def match(file_names: Iterable[str], row_names: Collection[str]) -> dict[str, list[str]]:
    """Each row's files. A file belongs to the longest row name that it starts with, in whole words.

    So `00417_front.jpg` belongs to 00417, and not to 0041. It belongs to 417 if there is no 00417, because
    spreadsheets drop leading zeros.
    """
    exact, unpadded = defaultdict[Words, list[str]](list), defaultdict[Words, list[str]](list)
    for name in set(row_names):
        exact[_words(name)].append(name)
        unpadded[_unpadded(_words(name))].append(name)
    matched = defaultdict[str, list[str]](list)
    for file_name in sorted(file_names, key=order):
        words = _words(PureWindowsPath(file_name).stem)
        for length in range(len(words), 0, -1):
            alike = unpadded.get(_unpadded(words[:length]), [])
            if owners := exact.get(words[:length]) or (alike if len(alike) == 1 else None):
                for owner in owners:
                    matched[owner].append(file_name)
                break
    return dict(matched)


def file_key(name: str) -> str:
    """The same for a file's name and for a cell that names it, with or without its folder."""
    return _folded(PureWindowsPath(name).name)


def order(file_name: str) -> tuple[bool, Words, str]:
    words = _words(PureWindowsPath(file_name).stem)
    return (
        LEADING_WORDS.isdisjoint(words),
        tuple(word.zfill(9) if word.isdigit() else word for word in words),
        file_name,
    )


def _words(text: str) -> Words:
    return tuple(WORD.findall(_folded(text)))


def _unpadded(words: Words) -> Words:
    return tuple(word.lstrip("0") if word.isdigit() else word for word in words)


def _folded(text: str) -> str:
    return unicodedata.normalize("NFC", text).casefold()
