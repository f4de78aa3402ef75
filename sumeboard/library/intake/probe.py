"""Reads a recording with PyAV. Import it only where the av extra is installed."""

import io
from typing import IO

import av
from av.container import InputContainer

from jobs.thumbnails import thumbnail_of
from sumeboard.library.intake.findings import Broken, Findings
from sumeboard.library.intake.pictures import check_pixels

# These state no length of their own, so FFmpeg's is a guess from the bit rate.
UNMEASURED = {"mp3", "aac"}
# A whole file's last packet ends about when its header says that it will.
SLACK_SECONDS = 0.5
SOUND_ONLY = {"video/webm": "audio/webm", "video/x-matroska": "audio/webm"}


def probe(file: IO[bytes], content_type: str, container: str) -> Findings:
    try:
        # Naming the container keeps FFmpeg from taking the file for a playlist of other files and addresses.
        with av.open(file, "r", format=container) as recording:
            is_video = content_type.startswith("video/") and bool(recording.streams.video)
            if is_video and (codec := recording.streams.video[0].codec_context):
                check_pixels(codec.width, codec.height)
            seconds = _length(recording, trust_header=container not in UNMEASURED)
        file.seek(0)
        with av.open(file, "r", format=container) as recording:
            if not is_video:
                next(recording.decode(audio=0))
                sound_type = content_type if content_type.startswith("audio/") else SOUND_ONLY.get(content_type)
                return Findings(sound_type or "audio/mp4", seconds=seconds)
            frame = next(recording.decode(video=0))
            still = io.BytesIO()
            frame.to_image().rotate(frame.rotation, expand=True).save(still, "JPEG", quality=95)
    except (av.FFmpegError, OSError, ValueError, IndexError, StopIteration) as error:
        raise Broken from error
    if not (thumbnail := thumbnail_of(still)):
        raise Broken
    return Findings(content_type, *thumbnail.original_size, seconds=seconds, thumbnail=thumbnail.webp)


def _length(recording: InputContainer, *, trust_header: bool) -> float:
    """Walks the packets without decoding them, which finds a file that ends early and measures one with no header."""
    last = max(
        float((packet.pts + (packet.duration or 0)) * packet.time_base)
        for packet in recording.demux()
        if packet.pts is not None and packet.time_base
    )
    start = max(recording.start_time or 0, 0) / av.time_base
    stated = recording.duration / av.time_base if recording.duration and trust_header else last - start
    if stated <= 0 or last < stated - SLACK_SECONDS:
        raise Broken
    return round(stated, 3)
