import io

import pytest
from PIL import Image

from sumeboard.library.conversion import Format, convert
from sumeboard.web.problems import Conflict
from tests.library.media import exif, profile


def saved(image, format="PNG", **options):
    file = io.BytesIO()
    image.save(file, format, **options)
    file.seek(0)
    return file


def converted(file, format, size=None):
    image = Image.open(io.BytesIO(convert(file, format, size)))
    assert image.format == format.name
    return image


def test_png_keeps_transparency_and_jpeg_shows_white_through_it():
    glass = Image.new("RGBA", (8, 8), (0, 0, 0, 64))
    assert converted(saved(glass, "WEBP", lossless=True), Format.PNG).getpixel((0, 0)) == (0, 0, 0, 64)
    assert converted(saved(glass), Format.JPEG).getpixel((0, 0)) == pytest.approx((191, 191, 191), abs=1)


@pytest.mark.parametrize(
    ("image", "format", "options", "colour"),
    [
        (Image.new("CMYK", (8, 8), (0, 255, 255, 0)), "JPEG", {}, (255, 0, 0)),
        (Image.new("I;16", (8, 8), 32896), "PNG", {}, (128, 128, 128)),
        (Image.new("P", (8, 8), 0), "PNG", {"transparency": 0}, (255, 255, 255)),
    ],
)
def test_other_kinds_of_pixel_keep_their_look(image, format, options, colour):
    assert converted(saved(image, format, **options), Format.JPEG).getpixel((0, 0)) == pytest.approx(colour, abs=2)


def test_wide_colour_is_converted_and_not_just_relabelled():
    wide = saved(Image.new("RGB", (8, 8), (180, 90, 60)), icc_profile=profile(wide=True))
    image = converted(wide, Format.PNG)
    assert image.getpixel((0, 0))[0] > 185
    assert "icc_profile" not in image.info


def test_a_turned_photo_comes_out_upright_and_without_camera_data():
    image = converted(saved(Image.new("RGB", (40, 20)), "JPEG", exif=exif(6)), Format.JPEG)
    assert (image.size, dict(image.getexif())) == ((20, 40), {})


def test_a_size_crops_evenly_and_does_not_stretch():
    flag = Image.new("RGB", (300, 100), "red")
    flag.paste("blue", (90, 0, 210, 100))
    assert converted(saved(flag), Format.PNG, (50, 50)).getcolors() == [(2500, (0, 0, 255))]


def test_a_plain_jpeg_is_not_compressed_again():
    original = saved(Image.effect_noise((32, 32), 50).convert("RGB"), "JPEG")
    assert convert(original, Format.JPEG) == original.getvalue()


@pytest.mark.parametrize("content", [b"", b"<svg/>", saved(Image.effect_noise((64, 64), 50)).getvalue()[:200]])
def test_what_cannot_be_drawn_is_refused(content):
    with pytest.raises(Conflict, match="Download the original"):
        convert(io.BytesIO(content), Format.JPEG)
