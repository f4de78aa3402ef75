"""Reads a clip with its tags turned into padding. No offset moves, so any range can be sent without reading it all."""

import io
from collections.abc import Iterator
from contextlib import suppress
from typing import IO

from django.core.files import File
from django.core.files.storage import Storage

from sumeboard.library.intake.findings import Broken
from sumeboard.library.intake.metadata import MOST_BOXES, Blank, mp4_blanks

EBML = b"\x1a\x45\xdf\xa3"
SEGMENT, INFO, CLUSTER, TRACKS, TRACK = 0x18538067, 0x1549A966, 0x1F43B675, 0x1654AE6B, 0xAE
TAGS, ATTACHMENTS, CHAPTERS, TITLE, TRACK_NAME = 0x1254C367, 0x1941A469, 0x1043A770, 0x7BA9, 0x536E
VOID = b"\xec"


class Untagged(Storage):
    def __init__(self, storage: Storage) -> None:
        self.storage = storage

    def _open(self, name: str, mode: str = "rb") -> File[bytes]:
        return Blanked(self.storage.open(name))


class Blanked(File[bytes]):
    file: IO[bytes]

    def __init__(self, file: File[bytes]) -> None:
        super().__init__(file)
        self.blanks: list[Blank] = []
        # What comes before the damage may still play.
        with suppress(Broken):
            for blank in _matroska_blanks(self.file) if self.file.read(4) == EBML else mp4_blanks(self.file):
                self.blanks.append(blank)
        self.file.seek(0)

    def read(self, size: int = -1) -> bytes:
        at = self.file.tell()
        chunk = bytearray(self.file.read(size))
        for span, lead in self.blanks:
            start, stop = max(span.start, at), min(span.stop, at + len(chunk))
            if start < stop:
                padding = lead[start - span.start : stop - span.start].ljust(stop - start, b"\0")
                chunk[start - at : stop - at] = padding
        return bytes(chunk)


def _matroska_blanks(file: IO[bytes]) -> Iterator[Blank]:
    """For WebM too. It walks the elements in file order, stepping into those that can hold words and over the rest."""
    at, size = 0, file.seek(0, io.SEEK_END)
    for _ in range(MOST_BOXES):
        if at >= size:
            return
        file.seek(at)
        element, _ = _number(file)
        stated, marker = _number(file)
        body, length = file.tell(), stated - marker
        is_open_ended = length == marker - 1
        if element in (SEGMENT, INFO, TRACKS, TRACK) or (element == CLUSTER and is_open_ended):
            at = body
            continue
        end = min(body + length, size)
        if element in (TAGS, ATTACHMENTS, CHAPTERS, TITLE, TRACK_NAME):
            width = min(end - at - 1, 8)
            yield Blank(range(at, end), VOID + (1 << 7 * width | end - at - 1 - width).to_bytes(width))
        at = end


def _number(file: IO[bytes]) -> tuple[int, int]:
    """A number whose first set bit says how many bytes it has, and that bit."""
    first = file.read(1)
    if not any(first):
        raise Broken
    width = 9 - first[0].bit_length()
    return int.from_bytes(first + file.read(width - 1)), 1 << 7 * width
