import io

import pytest
from PIL import Image

from sumeboard.sandbox import media
from sumeboard.sandbox.media.styles import STYLES


@pytest.mark.parametrize("prompt", [words.split()[0] for words in STYLES.values()])
def test_each_style_honours_ratio_and_format_and_varies_by_take(prompt):
    one, other = (media.image(media.Brief(prompt, seed, "21:9", None, small=False), "webp") for seed in "ab")
    picture = Image.open(io.BytesIO(one))
    assert (picture.format, picture.size) == ("WEBP", (1024, 438))
    assert one != other


def test_an_edit_keeps_its_sources_shape():
    source = media.image(media.Brief("sea", "a", "9:16", None, small=True), "png")
    edit = media.image(media.Brief("at night", "b", "auto", source, small=False), "jpeg")
    assert Image.open(io.BytesIO(edit)).size == (576, 1024)
