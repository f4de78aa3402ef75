"""Removes what a camera wrote beside the pixels, its position above all, without compressing anything again.

A picture keeps only the parts known to be needed, since a location also hides in XMP, maker notes and appended clips.
"""

import io
import re
import struct
from collections.abc import Iterator
from typing import IO, NamedTuple

from sumeboard.library.intake.findings import Broken

JPEG_MARKER = re.compile(rb"\xff[^\x00\x01\xd0-\xd8\xff]")
JPEG_END, JPEG_SCAN, JPEG_COMMENT, JPEG_APPLICATIONS = 0xD9, 0xDA, 0xFE, range(0xE0, 0xF0)
JPEG_COLOUR_SEGMENTS = (b"JFIF\0", b"ICC_PROFILE\0", b"Adobe")
PNG_CHUNKS = {b"IHDR", b"PLTE", b"IDAT", b"IEND", b"tRNS", b"sRGB", b"iCCP", b"gAMA", b"cHRM", b"cICP", b"pHYs"}
WEBP_CHUNKS = {b"VP8 ", b"VP8L", b"VP8X", b"ALPH", b"ICCP", b"ANIM", b"ANMF"}
WEBP_METADATA_FLAGS = 0b1100
MP4_METADATA_BOXES = {b"udta", b"meta"}
MP4_XMP = bytes.fromhex("be7acfcb97a942e89c71999491e3afac")
MP4_C2PA = bytes.fromhex("d8fec3d61b0e483c92975828877ec481")
# Far more than the fragments of a long recording, and few enough to walk at once.
MOST_BOXES = 100_000


class Blank(NamedTuple):
    """Bytes of a recording that become padding: `lead`, which tells a player so, and then zeros."""

    span: range
    lead: bytes


def bare_jpeg(data: bytes) -> bytes:
    kept, at = [data[:2]], 2
    while found := JPEG_MARKER.search(data, at):
        start, marker = found.start(), found[0][1]
        if marker == JPEG_END:
            return b"".join([*kept, found[0]])
        at = start + 2 + int.from_bytes(data[start + 2 : start + 4])
        if marker == JPEG_SCAN and (following := JPEG_MARKER.search(data, at)):
            at = following.start()
        is_extra = marker in JPEG_APPLICATIONS or marker == JPEG_COMMENT
        if not is_extra or data.startswith(JPEG_COLOUR_SEGMENTS, start + 4):
            kept.append(data[start:at])
    raise Broken


def bare_png(data: bytes) -> bytes:
    kept, at = [data[:8]], 8
    while at + 12 <= len(data):
        length, name = struct.unpack_from(">I4s", data, at)
        if name in PNG_CHUNKS:
            kept.append(data[at : at + 12 + length])
        if name == b"IEND":
            return b"".join(kept)
        at += 12 + length
    raise Broken


def bare_webp(data: bytes) -> bytes:
    body, at, end = bytearray(b"WEBP"), 12, 8 + int.from_bytes(data[4:8], "little")
    while at + 8 <= end:
        name, length = struct.unpack_from("<4sI", data, at)
        chunk = bytearray(data[at : at + 8 + length + length % 2])
        if name == b"VP8X":
            chunk[8] &= ~WEBP_METADATA_FLAGS
        if name in WEBP_CHUNKS:
            body += chunk
        at += len(chunk)
    return b"RIFF" + len(body).to_bytes(4, "little") + body


def blank_mp4(file: IO[bytes]) -> None:
    """Turns an MP4 or QuickTime file's tags into padding, in place, so that no offset moves. Refuses one cut short."""
    if not {b"moov", b"mdat"} <= {name for name, *_ in _boxes(file, 0, file.seek(0, io.SEEK_END))}:
        raise Broken
    for blank in mp4_blanks(file):
        file.seek(blank.span.start)
        file.write(blank.lead.ljust(len(blank.span), b"\0"))


def mp4_blanks(file: IO[bytes]) -> Iterator[Blank]:
    """Raises `Broken` on reaching damage, having given all that lies before it."""
    return _blanks_within(file, 0, file.seek(0, io.SEEK_END), (b"moov", b"trak"))


def _blanks_within(file: IO[bytes], at: int, until: int, parents: tuple[bytes, ...]) -> Iterator[Blank]:
    for name, start, body, end in _boxes(file, at, until):
        file.seek(start + 8)
        long_length = file.read(body - start - 8)
        if name in MP4_METADATA_BOXES or (name == b"uuid" and file.read(16) in (MP4_XMP, MP4_C2PA)):
            yield Blank(range(start + 4, end), b"free" + long_length)
        elif name in parents[:1]:
            yield from _blanks_within(file, body, end, parents[1:])


def _boxes(file: IO[bytes], at: int, end: int) -> Iterator[tuple[bytes, int, int, int]]:
    """Each box's name and start, and where its contents start and end."""
    for _ in range(MOST_BOXES):
        if at + 8 > end:
            return
        file.seek(at)
        length, name = struct.unpack(">I4s", file.read(8))
        length = int.from_bytes(file.read(8)) if length == 1 else length or end - at
        if not file.tell() <= at + length <= end:
            if name in (b"moov", b"trak", b"moof", b"mdat"):
                raise Broken
            return  # Some cameras append data of their own.
        yield name, at, file.tell(), at + length
        at += length
    raise Broken
