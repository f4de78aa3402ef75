"""Just enough of WebM to hold VP8 key frames. A lossy WebP is one such frame, so Pillow is the only encoder needed."""

import io
import struct
from collections.abc import Sequence

from PIL import Image

SEGMENT, SEEK_HEAD, INFO, TRACKS, CUES, CLUSTER = 0x18538067, 0x114D9B74, 0x1549A966, 0x1654AE6B, 0x1C53BB6B, 0x1F43B675
FRAMES_PER_CLUSTER = 12


def key_frame(image: Image.Image) -> bytes:
    buffer = io.BytesIO()
    image.save(buffer, "WEBP", quality=86, method=0)
    webp = buffer.getvalue()
    start = webp.index(b"VP8 ") + 8
    return webp[start : start + int.from_bytes(webp[start - 4 : start], "little")]


def _element(element_id: int, *content: bytes | int) -> bytes:
    # Sizes and integers always take eight bytes, so offsets can be worked out before they are filled in.
    body = b"".join(part.to_bytes(8) if isinstance(part, int) else part for part in content)
    return element_id.to_bytes((element_id.bit_length() + 7) // 8) + (1 << 56 | len(body)).to_bytes(8) + body


def _short(element_id: int, value: bytes) -> bytes:
    return element_id.to_bytes(2) + bytes([0x80 | len(value)]) + value


def mux(frames: Sequence[bytes], size: tuple[int, int], seconds: int) -> bytes:
    """A seekable clip: it states its duration, and its index comes before its frames."""
    step = seconds * 1000 / len(frames)
    header = _short(0x4282, b"webm") + _short(0x4287, b"\2") + _short(0x4285, b"\2")  # document type and versions
    info = _element(
        INFO,
        _element(0x2AD7B1, 1_000_000),  # times are in milliseconds
        _element(0x4489, struct.pack(">d", seconds * 1000)),  # duration
        _element(0x4D80, b"Sumeboard sandbox"),  # muxer
        _element(0x5741, b"Sumeboard sandbox"),  # writer
    )
    track = _element(
        0xAE,
        _element(0xD7, 1),  # number
        _element(0x73C5, 1),  # unique id
        _element(0x83, 1),  # it is video
        _element(0x23E383, round(step * 1_000_000)),  # nanoseconds per frame
        _element(0x86, b"V_VP8"),
        _element(0xE0, _element(0xB0, size[0]), _element(0xBA, size[1])),
    )
    tracks = _element(TRACKS, track)
    clusters = {
        round(first * step): _cluster(frames[first : first + FRAMES_PER_CLUSTER], first, step)
        for first in range(0, len(frames), FRAMES_PER_CLUSTER)
    }
    info_at = len(_seek_head({INFO: 0, TRACKS: 0, CUES: 0}))
    cues_at = info_at + len(info) + len(tracks)
    seek_head = _seek_head({INFO: info_at, TRACKS: info_at + len(info), CUES: cues_at})
    cues = _cues(clusters, position=cues_at + len(_cues(clusters, position=0)))
    ebml = b"\x1a\x45\xdf\xa3" + bytes([0x80 | len(header)]) + header
    return ebml + _element(SEGMENT, seek_head, info, tracks, cues, *clusters.values())


def _cluster(frames: Sequence[bytes], first: int, step: float) -> bytes:
    start = round(first * step)
    blocks = (
        # Track 1, the time within the cluster, and the key-frame flag.
        _element(0xA3, struct.pack(">BhB", 0x81, round(number * step) - start, 0x80), frame)
        for number, frame in enumerate(frames, first)
    )
    return _element(CLUSTER, _element(0xE7, start), *blocks)


def _seek_head(positions: dict[int, int]) -> bytes:
    entries = (
        _element(0x4DBB, _element(0x53AB, part.to_bytes(4)), _element(0x53AC, at)) for part, at in positions.items()
    )
    return _element(SEEK_HEAD, *entries)


def _cues(clusters: dict[int, bytes], position: int) -> bytes:
    points = []
    for start, cluster in clusters.items():
        points.append(
            _element(0xBB, _element(0xB3, start), _element(0xB7, _element(0xF7, 1), _element(0xF1, position)))
        )
        position += len(cluster)
    return _element(CUES, *points)
