"""Video and audio are kept as they were encoded. With the av extra they are also read, and so measured and checked."""

import io
import shutil
from importlib.util import find_spec
from typing import IO

from sumeboard.library.intake import metadata
from sumeboard.library.intake.findings import Broken, Findings

# Under the 200 MiB that Sume's models take for a source clip.
MOST_BYTES = 200_000_000

# By the type that `filetype` reports: the type that browsers know, and FFmpeg's name for the container.
TYPES = {
    "video/mp4": ("video/mp4", "mov"),
    "video/x-m4v": ("video/mp4", "mov"),
    "video/quicktime": ("video/quicktime", "mov"),
    "video/webm": ("video/webm", "matroska"),
    "video/x-matroska": ("video/x-matroska", "matroska"),
    "audio/mp4": ("audio/mp4", "mov"),
    "audio/mpeg": ("audio/mpeg", "mp3"),
    "audio/x-wav": ("audio/wav", "wav"),
    "audio/x-flac": ("audio/flac", "flac"),
    "audio/ogg": ("audio/ogg", "ogg"),
    "audio/aac": ("audio/aac", "aac"),
}
NAMES = "MP4, MOV, WebM, MKV, MP3, M4A, WAV, FLAC, Ogg and AAC"


def admit(source: IO[bytes], target: IO[bytes], detected_type: str) -> Findings:
    content_type, container = TYPES[detected_type]
    shutil.copyfileobj(source, target)
    if container == "mov":
        metadata.blank_mp4(target)
    elif container == "wav":
        _check_whole_wav(target)
    if not find_spec("av"):
        return Findings(content_type)

    from sumeboard.library.intake.probe import probe

    target.seek(0)
    return probe(target, content_type, container)


def _check_whole_wav(file: IO[bytes]) -> None:
    """FFmpeg plays whatever is left of one. A recorder that streams states a length past any limit."""
    file.seek(4)
    stated = int.from_bytes(file.read(4), "little")
    if file.seek(0, io.SEEK_END) < stated <= MOST_BYTES:
        raise Broken
