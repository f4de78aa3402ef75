import io
import random
import struct
import zlib

import pytest
from PIL import Image, ImageCms, PngImagePlugin

from sumeboard.library import intake
from sumeboard.library.intake import pictures
from tests.library.media import CORNERS, LOCATION, ROTATED_HEIC, XMP, corners, exif, picture, profile, upright

Turn = Image.Transpose
# How a sensor holds the upright scene under each orientation tag.
AS_SHOT = {
    2: Turn.FLIP_LEFT_RIGHT,
    3: Turn.ROTATE_180,
    4: Turn.FLIP_TOP_BOTTOM,
    5: Turn.TRANSPOSE,
    6: Turn.ROTATE_90,
    7: Turn.TRANSVERSE,
    8: Turn.ROTATE_270,
}


def admitted(data):
    target = io.BytesIO()
    found = intake.admit(io.BytesIO(data), target)
    image = Image.open(io.BytesIO(target.getvalue()))
    assert image.format in ("JPEG", "PNG", "WEBP")
    assert (found.content_type, found.width, found.height) == (image.get_format_mimetype(), *image.size)
    assert not image.getexif()
    assert LOCATION.encode() not in target.getvalue()
    return image, target.getvalue()


def noise(mode="RGB"):
    return Image.frombytes(mode, (200, 200), random.Random(1).randbytes(200 * 200 * len(mode)))


@pytest.mark.parametrize("orientation", range(1, 9))
@pytest.mark.parametrize("format", ["JPEG", "PNG", "WEBP", "TIFF", "AVIF"])
def test_every_orientation_comes_out_upright_and_unlocated(format, orientation):
    shot = upright().transpose(AS_SHOT[orientation]) if orientation in AS_SHOT else upright()
    image, _ = admitted(picture(format, shot, exif=exif(orientation)))
    assert (image.size, corners(image)) == ((96, 128), CORNERS)


@pytest.mark.parametrize("brand", [b"heic", b"heix"])
def test_a_rotated_heic_is_turned_once(brand):
    data = ROTATED_HEIC.read_bytes()
    image, _ = admitted(data[:8] + brand + data[12:])
    assert (image.format, image.size, corners(image)) == ("JPEG", (96, 128), CORNERS)


@pytest.mark.parametrize(("format", "options"), [("JPEG", {}), ("JPEG", {"progressive": True}), ("PNG", {})])
def test_a_ready_picture_loses_only_its_metadata(format, options):
    options = {"icc_profile": profile(), **options}
    text = PngImagePlugin.PngInfo()
    text.add_itxt("XML:com.adobe.xmp", XMP)
    tagged = picture(format, noise(), exif=exif(), xmp=XMP, comment=LOCATION, pnginfo=text, **options)
    motion_clip = b"ftypmp42" + LOCATION.encode()
    assert admitted(tagged + motion_clip)[1] == picture(format, noise(), **options)


def test_a_webp_loses_only_its_metadata():
    tagged = picture("WEBP", noise("RGBA"), exif=exif(), xmp=XMP)
    assert admitted(tagged)[1] == picture("WEBP", noise("RGBA"))


def test_a_jpeg_with_a_depth_map_keeps_its_first_picture():
    both = picture("MPO", save_all=True, append_images=[noise()], exif=exif())
    assert admitted(both)[1] == picture("JPEG")


@pytest.mark.parametrize("format", ["JPEG", "TIFF"])
def test_cmyk_becomes_rgb(format):
    image, _ = admitted(picture(format, upright().convert("CMYK")))
    assert (image.mode, corners(image)) == ("RGB", CORNERS)


def test_lab_becomes_rgb():
    lab = ImageCms.profileToProfile(
        upright(), ImageCms.createProfile("sRGB"), ImageCms.createProfile("LAB"), outputMode="LAB"
    )
    assert corners(admitted(picture("TIFF", lab))[0]) == CORNERS


def test_wide_gamut_colours_are_converted_and_stay_transparent():
    # sRGB's pure red, as Display P3 writes it.
    red = Image.new("RGBA", (8, 8), (234, 51, 35, 128))
    image, _ = admitted(picture("PNG", red, icc_profile=profile(wide=True)))
    assert image.getpixel((0, 0)) == pytest.approx((255, 0, 0, 128), abs=6)
    assert "icc_profile" not in image.info


@pytest.mark.parametrize("format", ["JPEG", "PNG", "WEBP"])
@pytest.mark.parametrize("broken", [{"icc_profile": b"not a profile"}, {"exif": b"Exif\0\0not tags"}])
def test_broken_metadata_does_not_cost_the_picture(format, broken):
    assert corners(admitted(picture(format, **broken))[0]) == CORNERS


@pytest.mark.parametrize(
    ("format", "mode", "grey"), [("PNG", "I;16", 32896), ("TIFF", "I;16", 32896), ("TIFF", "F", 0.502)]
)
def test_deep_greys_are_scaled_and_not_clipped(format, mode, grey):
    image, _ = admitted(picture(format, Image.new(mode, (8, 8), grey)))
    assert image.getpixel((0, 0)) == (128, 128, 128)


@pytest.mark.parametrize(
    ("format", "mode"),
    [("PNG", "RGBA"), ("PNG", "LA"), ("PNG", "P"), ("WEBP", "RGBA"), ("TIFF", "RGBA"), ("GIF", "RGBA")],
)
def test_transparency_survives_redrawing(format, mode):
    cutout = upright().convert("RGBA")
    cutout.paste((0, 0, 0, 0), (0, 0, 96, 64))
    image, _ = admitted(picture(format, cutout.convert(mode), exif=exif(2)))
    alpha = image.convert("RGBA").getchannel("A")
    assert (alpha.getpixel((8, 8)), alpha.getpixel((8, 120))) == (0, 255)


@pytest.mark.parametrize("format", ["GIF", "PNG", "WEBP"])
def test_an_animation_gives_its_first_frame(format):
    image, _ = admitted(picture(format, save_all=True, append_images=[upright().rotate(180)]))
    assert (image.n_frames, corners(image)) == (1, CORNERS)


def test_a_picture_that_outgrows_the_limit_as_png_becomes_jpeg(monkeypatch):
    turned = picture("WEBP", noise(), exif=exif(6))
    monkeypatch.setattr(pictures, "MOST_BYTES", 100_000)
    image, data = admitted(turned)
    assert image.format == "JPEG"
    assert len(data) <= 100_000


@pytest.mark.parametrize("kept", [0.02, 0.5, 0.97])
@pytest.mark.parametrize("format", ["JPEG", "PNG", "WEBP", "GIF", "TIFF", "BMP", "AVIF", "HEIF"])
def test_a_truncated_picture_is_refused(format, kept):
    data = ROTATED_HEIC.read_bytes() if format == "HEIF" else picture(format, noise())
    with pytest.raises(intake.Unusable, match="damaged or incomplete"):
        admitted(data[: int(len(data) * kept)])


@pytest.mark.parametrize("side", [9_000, 60_000])
def test_too_many_pixels_are_refused_from_the_header(side):
    data = picture()
    header = b"IHDR" + struct.pack(">II", side, side) + data[24:29]
    with pytest.raises(intake.TooLarge, match="80 megapixels"):
        admitted(data[:12] + header + zlib.crc32(header).to_bytes(4) + data[33:])


def test_the_preview_in_a_raw_file_is_not_taken_for_the_photo():
    with pytest.raises(intake.Unusable, match="camera raw"):
        admitted(picture("TIFF", tiffinfo={254: 1}))
