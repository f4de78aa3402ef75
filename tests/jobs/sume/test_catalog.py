import pytest
from hypothesis import given
from hypothesis import strategies as st

from jobs.sume.catalog import describe
from tests.jobs.sume import rows


def form(row):
    return " ".join(field.name + "*" * field.required for field in describe(row).fields)


def defaults(row):
    return {field.name: field.default for field in describe(row).fields if field.default is not None}


@pytest.mark.parametrize(
    ("row", "expected"),
    [
        (rows.PAINTER, "prompt* image_urls aspect_ratio resolution quality num_images output_format"),
        (rows.SKETCHER, "prompt* num_images"),
        (rows.LAYERS, "prompt* image_urls* num_images*"),
        (rows.FIXED, "prompt* duration generate_audio"),
        (rows.SPEAKER, "image_url* audio_url* duration*"),
        (rows.SUBTITLER, "video_url* duration* captions.style* captions.position captions.shadow captions.srt"),
        (rows.TOMORROW, "prompt* camera.drift pose_url"),
    ],
)
def test_a_form_has_the_fields_that_the_model_takes(row, expected):
    assert form(row) == expected


def test_a_field_that_sume_adds_is_described_from_its_rule():
    drift, pose = describe(rows.TOMORROW).fields[1:]
    assert (drift.label, drift.type, drift.minimum, drift.maximum) == ("Camera drift", "number", 0, 1.5)
    assert (drift.default, drift.help, drift.main) == (0.5, "How far it moves.", False)
    assert (pose.label, pose.type, pose.media, pose.many) == ("Pose", "media", "image", False)


def test_defaults_are_sensible_and_never_the_dearest():
    image = {"aspect_ratio": "1:1", "resolution": "1K", "quality": "medium", "num_images": 1, "output_format": "png"}
    assert defaults(rows.PAINTER) == image
    assert defaults(rows.FIXED) == {"duration": 4, "generate_audio": False}
    video = {"duration": 5, "aspect_ratio": "16:9", "resolution": "720p", "generate_audio": True}
    assert defaults(rows.DIRECTOR) == video


def test_a_duration_that_is_a_files_length_has_no_default():
    assert defaults(rows.SPEAKER) == {}


@pytest.mark.parametrize(
    ("row", "router"),
    [
        (rows.PAINTER, "image"),
        (rows.DIRECTOR, "video"),
        (rows.SPEAKER, "video"),
        (rows.SUBTITLER, "video"),
        (rows.video("elsewhere", can={"routes": ["POST /v1/elsewhere"]}), None),
        (rows.video("composer", "music"), None),
    ],
)
def test_router(row, router):
    assert describe(row).router == router


@pytest.mark.parametrize(
    "row",
    [
        [],
        {"kind": "image"},
        rows.PAINTER | {"id": 7},
        rows.PAINTER | {"capabilities": "many"},
        rows.PAINTER | {"capabilities": {"aspect_ratios": "1:1"}},
        rows.PAINTER | {"request_fields": {"num_images": {"max": "four"}}},
    ],
)
def test_a_malformed_row_is_refused(row):
    with pytest.raises(ValueError, match="catalogue row"):
        describe(row)


junk = st.sampled_from([None, True, -1, 2.5, "", "x", [], ["x"], [1], [{}], {}, {"min": "x"}, {"options": [[]]}])


@given(st.sampled_from(rows.ALL), st.data())
def test_a_damaged_row_is_described_or_refused_and_never_crashes(row, data):
    part = data.draw(st.sampled_from(["capabilities", "pricing", "request_fields"]))
    key = data.draw(st.sampled_from([*row.get(part, {}), "duration", "duration_values"]))
    try:
        outcome = describe(row | {part: row.get(part, {}) | {key: data.draw(junk)}}).id
    except ValueError as error:
        outcome = str(error)
    assert outcome == row["id"] or outcome.startswith("A catalogue row")
