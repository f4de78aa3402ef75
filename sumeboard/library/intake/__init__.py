"""Turns whatever a person hands us into a file that is fit to keep and to give a model. Its name decides nothing."""

import io
from typing import IO

import filetype
import pi_heif

from sumeboard.library.intake import pictures, recordings
from sumeboard.library.intake.findings import Findings, TooLarge, Unusable

__all__ = ["MOST_BYTES", "Findings", "TooLarge", "Unusable", "admit"]

MOST_BYTES = recordings.MOST_BYTES


def admit(source: IO[bytes], target: IO[bytes]) -> Findings:
    """Writes what should be stored to `target`, or raises `Unusable`."""
    size = source.seek(0, io.SEEK_END)
    source.seek(0)
    head = source.read(8192)
    source.seek(0)

    if not size:
        raise Unusable("is empty.")
    content_type = filetype.guess_mime(head)
    # `filetype` does not know the 10-bit HEIC of newer phones and cameras.
    if content_type in pictures.TYPES or pi_heif.is_supported(head):
        _check_size(size, pictures.MOST_BYTES, "An image")
        return pictures.admit(source, target)
    if content_type in recordings.TYPES:
        _check_size(size, recordings.MOST_BYTES, "A video or audio file")
        return recordings.admit(source, target, content_type)
    raise Unusable(f"is not a file that Sumeboard can use. It takes {pictures.NAMES}, {recordings.NAMES}.")


def _check_size(size: int, most: int, what: str) -> None:
    if size > most:
        raise TooLarge(f"is too large. {what} can be up to {most // 1_000_000} MB.")
