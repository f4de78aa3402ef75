import pytest

from jobs.actions.validate import validate
from jobs.sume.catalog import RESERVED, describe
from sumeboard.web.problems import Invalid
from tests.jobs.sume import rows

URL = "https://files.example.com/a.png"


def faults(row, input):
    with pytest.raises(Invalid) as raised:
        validate(describe(row), input)
    return raised.value.fields


@pytest.mark.parametrize("row", rows.ALL, ids=lambda row: row["id"])
def test_a_form_left_at_its_defaults_is_valid(row):
    spec = describe(row)
    typed = {"text": "a kite", "media": URL, "integer": 5}
    input = {}
    for field in spec.fields:
        if field.default is not None:
            input[field.name] = field.default
        elif field.required or field.name in spec.sources:
            input[field.name] = [URL] if field.many else typed[field.type]
    assert set(validate(spec, input)) == {name.partition(".")[0] for name in input}


def test_nothing_is_added_or_changed():
    assert validate(describe(rows.PAINTER), {"prompt": " 연 🪁\n"}) == {"prompt": " 연 🪁\n"}


@pytest.mark.parametrize("captions", [{"captions.style": "bold"}, {"captions": {"style": "bold"}}])
def test_dotted_names_are_nested(captions):
    source = {"video_url": URL, "duration": 9}
    assert validate(describe(rows.SUBTITLER), source | captions) == source | {"captions": {"style": "bold"}}


def test_an_alias_becomes_the_name_that_prices_and_pages_know():
    assert validate(describe(rows.PAINTER), {"prompt": "a", "n": 2}) == {"prompt": "a", "num_images": 2}


@pytest.mark.parametrize(
    ("row", "extra"),
    [
        (rows.PAINTER, {"image_size": "1024x1024", "background": "transparent", "mask_url": URL}),
        (rows.PAINTER, {"image_size": {"width": 1024, "height": 768}}),
        (rows.DIRECTOR, {"seed": 0, "reference_audio_urls": [URL]}),
    ],
)
def test_router_fields_that_the_catalogue_does_not_rule_out_are_taken(row, extra):
    assert validate(describe(row), {"prompt": "a"} | extra) == {"prompt": "a"} | extra


@pytest.mark.parametrize(
    ("row", "field", "value", "says"),
    [
        (rows.PAINTER, "negative_prompt", "blur", "does not take"),
        (rows.PAINTER, "aspect_ratio", "7:3", "auto, 1:1, 16:9"),
        (rows.PAINTER, "aspect_ratio", None, "Choose"),
        (rows.PAINTER, "num_images", True, "whole number"),
        (rows.PAINTER, "num_images", "2", "whole number"),
        (rows.PAINTER, "num_images", 2.0, "whole number"),
        (rows.PAINTER, "num_images", 5, "1 to 4"),
        (rows.PAINTER, "prompt", " \n\u3000", "Describe"),
        (rows.PAINTER, "prompt", 7, "text"),
        (rows.PAINTER, "prompt", "a\x00", "NUL"),
        (rows.PAINTER, "prompt", "a\ud83d", "broken Unicode"),
        pytest.param(rows.PAINTER, "prompt", "a" * 20_001, "20,000", id="long"),
        (rows.PAINTER, "image_urls", URL, "list"),
        (rows.PAINTER, "image_urls", [], "list"),
        (rows.PAINTER, "image_urls", [URL, 3], "Item 2"),
        (rows.SKETCHER, "quality", "low", "does not take"),
        (rows.SKETCHER, "image_urls", [URL], "does not take"),
        (rows.SKETCHER, "mask_url", URL, "does not take"),
        (rows.DIRECTOR, "generate_audio", 1, "true or false"),
        (rows.DIRECTOR, "reference_image_urls", [URL] * 3, "at most 2"),
        (rows.DIRECTOR, "end_image_url", URL, "first frame"),
        (rows.FIXED, "duration", 5, "4, 6, 8"),
        (rows.FIXED, "duration", 4.0, "4, 6, 8"),
        (rows.FIXED, "seed", 1, "does not take"),
        (rows.TOMORROW, "duration", 5, "does not take"),
        (rows.TOMORROW, "camera", 1, "object"),
        (rows.TOMORROW, "camera.drift", float("nan"), "finite"),
        pytest.param(rows.TOMORROW, "camera.drift", 10**400, "0 to 1.5", id="huge"),
        *[(rows.TOMORROW, name, "x", "reserved") for name in sorted(RESERVED)],
    ],
)
def test_a_fault_is_named(row, field, value, says):
    found = faults(row, {"prompt": "a kite", field: value})
    assert list(found) == [field]
    assert says in found[field]


@pytest.mark.parametrize(
    "url",
    [
        "http://files.example.com/a.png",
        "data:image/png;base64,AAAA",
        "https://localhost/a.png",
        "https://nas.local./a.png",
        "https://127.1/a.png",
        "https://192.168.1.4/a.png",
        "https://[::1]/a.png",
        "https://[broken/a.png",
        "https://user:secret@files.example.com/a.png",
        "https://files.example.com:port/a.png",
        "https://files.example.com/a\n.png",
        "https://files.example.com/\udc00",
    ],
    ids=ascii,
)
def test_media_must_be_a_public_https_url(url):
    assert "public https" in faults(rows.DIRECTOR, {"prompt": "a", "image_url": url})["image_url"]


def test_every_fault_is_reported_at_once():
    found = faults(rows.SPEAKER, {"prompt": "hello"})
    assert set(found) == {"prompt", "image_url", "audio_url", "duration"}
    assert found["prompt"] == "Speaker takes no prompt."


def test_a_model_with_several_sources_needs_one():
    assert "image_url, video_url" in faults(rows.REMIXER, {"prompt": "a"})["image_url"]
    assert validate(describe(rows.REMIXER), {"prompt": "a", "video_url": URL})["video_url"] == URL


@pytest.mark.parametrize(
    ("twice", "field"),
    [({"n": 1, "num_images": 2}, "num_images"), ({"image_size": "auto", "image_size.width": 512}, "image_size")],
)
def test_a_field_given_twice_is_refused(twice, field):
    assert faults(rows.PAINTER, {"prompt": "a"} | twice) == {field: "Give this only once."}


def test_an_echoed_name_is_short_and_storable():
    assert list(faults(rows.PAINTER, {"prompt": "a", "\x00\ud800" + "x" * 999: 1})) == ["\ufffd\ufffd" + "x" * 58]


def test_a_flood_of_fields_gets_one_answer():
    assert list(faults(rows.PAINTER, {str(n): n for n in range(5000)})) == ["input"]
