import io
import sys

import av
import pytest
from PIL import Image

from sumeboard.library import intake
from tests.library.media import CORNERS, LOCATION, clip, corners, sound


def admitted(data):
    target = io.BytesIO()
    return intake.admit(io.BytesIO(data), target), target.getvalue()


@pytest.fixture
def without_av(monkeypatch):
    monkeypatch.setitem(sys.modules, "av", None)


@pytest.mark.parametrize(
    ("container", "codec", "content_type"),
    [
        ("mp4", "mpeg4", "video/mp4"),
        ("mov", "mpeg4", "video/quicktime"),
        ("webm", "libvpx", "video/webm"),
        ("matroska", "mpeg4", "video/x-matroska"),
    ],
)
def test_a_clip_is_measured_and_gets_a_frame(container, codec, content_type):
    found, _ = admitted(clip(container, codec))
    assert (found.content_type, found.width, found.height, found.seconds) == (content_type, 96, 128, 2.5)
    assert corners(Image.open(io.BytesIO(found.thumbnail))) == CORNERS


def test_a_phone_held_upright_gives_an_upright_frame():
    found, _ = admitted(clip("mov", turned=True))
    assert (found.width, found.height) == (96, 128)
    assert corners(Image.open(io.BytesIO(found.thumbnail))) == CORNERS


def test_a_recording_that_states_no_length_is_measured():
    assert admitted(clip("webm", "libvpx", live="1"))[0].seconds == pytest.approx(2.5, abs=0.11)


@pytest.mark.parametrize(
    ("container", "codec", "content_type"),
    [
        ("wav", None, "audio/wav"),
        ("mp3", "mp3", "audio/mpeg"),
        ("ipod", "aac", "audio/mp4"),
        ("mp4", "aac", "audio/mp4"),
        ("webm", "libopus", "audio/webm"),
        ("ogg", "libopus", "audio/ogg"),
        ("flac", "flac", "audio/flac"),
        ("adts", "aac", "audio/aac"),
    ],
)
def test_sound_is_measured(container, codec, content_type):
    found, _ = admitted(sound(container, codec))
    assert (found.content_type, found.thumbnail) == (content_type, None)
    assert found.seconds == pytest.approx(2, abs=0.06)


@pytest.mark.parametrize("container", ["mp4", "mov"])
def test_a_clip_loses_its_location_and_keeps_its_frames(container):
    original = clip(container, movflags="use_metadata_tags")
    _, stored = admitted(original)
    assert LOCATION.encode() in original
    assert LOCATION.encode() not in stored
    before, after = ([bytes(packet) for packet in av.open(io.BytesIO(data)).demux()] for data in (original, stored))
    assert before == after


@pytest.mark.parametrize(
    "make", [clip, lambda: clip("webm", "libvpx"), lambda: clip("matroska"), sound, lambda: sound("flac", "flac")]
)
def test_a_truncated_recording_is_refused(make):
    data = make()
    with pytest.raises(intake.Unusable, match="damaged or incomplete"):
        admitted(data[: len(data) * 6 // 10])


def test_a_sound_file_with_no_sound_in_it_is_refused():
    with pytest.raises(intake.Unusable, match="damaged or incomplete"):
        admitted(b"ID3" + bytes(5000))


def test_without_av_the_type_is_known_and_the_length_is_not(without_av):
    found, stored = admitted(clip(movflags="use_metadata_tags"))
    assert found == intake.Findings("video/mp4")
    assert LOCATION.encode() not in stored
    assert admitted(sound()) == (intake.Findings("audio/wav"), sound())


@pytest.mark.parametrize("make", [clip, sound])
def test_without_av_a_truncated_mp4_or_wav_is_still_refused(without_av, make):
    with pytest.raises(intake.Unusable, match="damaged or incomplete"):
        admitted(make()[:-200])
