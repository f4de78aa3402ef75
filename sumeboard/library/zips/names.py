"""Paths that unpack as separate files, inside the folder, on Windows, macOS and Linux."""

import re
import unicodedata
from collections import Counter

# Disks allow 255, and a number and an extension may follow.
MAX_NAME_BYTES = 200
# What Windows refuses, and the invisible characters that can disguise an extension.
FORBIDDEN = re.compile(r'[<>:"/\\|?*\x00-\x1f\x7f\u200e\u200f\u202a-\u202e\u2066-\u2069\ud800-\udfff]')
DEVICE = re.compile(r"(con|prn|aux|nul|com[\d¹²³]|lpt[\d¹²³]) *(\.|$)", re.IGNORECASE)


def safe_name(text: str) -> str:
    """Anyone's text as the name of one file or folder."""
    name = FORBIDDEN.sub("_", unicodedata.normalize("NFC", text))
    name = name.encode()[:MAX_NAME_BYTES].decode(errors="ignore").strip(". ") or "untitled"
    return f"_{name}" if DEVICE.match(name) else name


class Paths:
    """Hands out each path once, counting as equal those that differ only in case or in how accents are encoded."""

    def __init__(self, *reserved: str) -> None:
        self._taken = set(map(_as_a_disk_sees, reserved))
        self._tries: Counter[str] = Counter()

    def reserve(self, path: str) -> None:
        self._taken.add(_as_a_disk_sees(path))

    def claim(self, stem: str, extension: str) -> str:
        wanted = _as_a_disk_sees(stem + extension)
        path = stem + extension
        while _as_a_disk_sees(path) in self._taken:
            self._tries[wanted] += 1
            path = f"{stem} ({self._tries[wanted] + 1}){extension}"
        self.reserve(path)
        return path


def _as_a_disk_sees(path: str) -> str:
    return unicodedata.normalize("NFKD", unicodedata.normalize("NFKD", path).upper().casefold())
