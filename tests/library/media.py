"""Small pictures, clips and sounds, made as cameras and editors make them."""

import io
import os
import struct
import wave
from pathlib import Path

import av
from django.core.files.uploadedfile import SimpleUploadedFile
from PIL import ExifTags, Image, ImageCms

ROTATED_HEIC = Path(__file__).parent / "samples" / "rotated.heic"
RED, GREEN, BLUE, WHITE = CORNERS = [(255, 0, 0), (0, 255, 0), (0, 0, 255), (255, 255, 255)]
LOCATION = "+51.5000-000.1167/"
XMP = f'<x:xmpmeta xmlns:x="adobe:ns:meta/"><exif:GPSLatitude>{LOCATION}</exif:GPSLatitude></x:xmpmeta>'.encode()


def upright():
    """A portrait with another colour in each corner, so that any turn or flip shows."""
    image = Image.new("RGB", (2, 2))
    image.putdata(CORNERS)
    return image.resize((96, 128), Image.Resampling.NEAREST)


def corners(image):
    right, bottom = image.width - 8, image.height - 8
    pixels = [image.convert("RGB").getpixel(at) for at in ((8, 8), (right, 8), (8, bottom), (right, bottom))]
    return [tuple(255 * (level > 127) for level in pixel) for pixel in pixels]


def exif(orientation=1):
    tags = Image.Exif()
    tags[ExifTags.Base.Orientation] = orientation
    tags[ExifTags.IFD.GPSInfo] = {ExifTags.GPS.GPSLatitude: (51.0, 30.0, 0.0), ExifTags.GPS.GPSMapDatum: LOCATION}
    return tags.tobytes()


def picture(format="PNG", image=None, **options):
    buffer = io.BytesIO()
    (image or upright()).save(buffer, format, **options)
    return buffer.getvalue()


def unlike_any_other(format="PNG"):
    """For a site that tests share, which would know the same bytes again under their first name."""
    return picture(format, Image.frombytes("RGB", (96, 128), os.urandom(96 * 128 * 3)))


def profile(*, wide=False):
    """sRGB, or the same with Display P3's primaries."""
    icc = bytearray(ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes())
    p3 = {b"rXYZ": (0.5151, 0.2412, -0.0011), b"gXYZ": (0.292, 0.6922, 0.0419), b"bXYZ": (0.1571, 0.0666, 0.7841)}
    for tag, primary in p3.items() if wide else ():
        (offset,) = struct.unpack_from(">I", icc, icc.index(tag) + 4)
        struct.pack_into(">3i", icc, offset + 8, *(round(part * 65536) for part in primary))
    return bytes(icc)


def clip(container="mp4", codec="mpeg4", *, seconds=2.5, turned=False, **options):
    buffer, image = io.BytesIO(), upright().rotate(-90, expand=True) if turned else upright()
    with av.open(buffer, "w", format=container, options=options) as recording:
        recording.metadata["location"] = LOCATION
        stream = recording.add_stream(codec, rate=10, width=image.width, height=image.height)
        if turned:
            stream.set_display_rotation(90)
        for _ in range(round(seconds * 10)):
            recording.mux(stream.encode(av.VideoFrame.from_image(image)))
        recording.mux(stream.encode())
    return buffer.getvalue()


def sound(container="wav", codec=None, *, seconds=2):
    plain = io.BytesIO()
    with wave.open(plain, "wb") as file:
        file.setparams((1, 2, 48000, 0, "NONE", ""))
        file.writeframes(b"\0\x10\0\xf0" * 24000 * seconds)
    if not codec:
        return plain.getvalue()
    buffer = io.BytesIO()
    with av.open(io.BytesIO(plain.getvalue())) as source, av.open(buffer, "w", format=container) as recording:
        stream = recording.add_stream(codec, rate=48000)
        for frame in [*source.decode(audio=0), None]:
            recording.mux(stream.encode(frame))
    return buffer.getvalue()


def uploaded(data=None, name="photo.png"):
    return SimpleUploadedFile(name, picture() if data is None else data)
