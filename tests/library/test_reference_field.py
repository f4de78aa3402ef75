import html
import re

import pytest
from django.template.loader import render_to_string
from django.utils import timezone

from jobs.models import Asset, Upload
from jobs.sume.catalog import Field
from sumeboard.accounts.models import Project
from sumeboard.library.actions.uploads import store_upload
from sumeboard.library.views import references
from tests.library.media import clip, picture, sound, uploaded

HOSTILE = '"><img src=x onerror=alert(1)>.png'


@pytest.fixture
def designer(client, creator):
    client.force_login(creator.user)
    client.defaults["HTTP_HX_REQUEST"] = "true"
    return client


@pytest.fixture
def photos(creator, project):
    names = {"PNG": "harbour.png", "JPEG": "kite.jpg", "WEBP": HOSTILE}
    return [store_upload(creator, project.pk, uploaded(picture(format), name)) for format, name in names.items()]


def values(page):
    return re.findall(r'name="refs" value="([^"]*)"', page)


def choices(response):
    return re.findall(r'data-pick="([^"]*)"', response.text)


def test_the_field_holds_a_handle_for_each_file_in_order(photos, project):
    field = Field("image_urls", "Images", "media", media="image", many=True, max_count=4)
    context = {"field": field, "name": "refs", "assets": photos[::-1], "project": project}
    page = render_to_string("library/reference_field.html", context)
    assert values(page) == [photo.handle for photo in photos[::-1]]
    assert "<img src=x" not in page


@pytest.mark.parametrize(
    ("media", "make", "sent_ahead"), [("image", picture, 0), ("video", clip, 1), ("audio", sound, 1)]
)
def test_a_dropped_recording_goes_to_sume_at_once_and_an_image_waits(designer, project, media, make, sent_ahead):
    drop = {"name": "refs", "kind": media, "project": project.pk, "file": uploaded(make())}
    tile = designer.post("/references/drop/", drop).text
    asset = Asset.objects.get()
    assert values(tile) == [asset.handle]
    assert Upload.objects.count() == sent_ahead
    assert (f'data-seconds="{asset.seconds}"' in tile) == bool(sent_ahead)


def test_a_file_of_the_wrong_kind_is_refused_and_not_kept(designer, project):
    drop = {"name": "refs", "kind": "image", "project": project.pk, "file": uploaded(clip(), "take.png")}
    refused = designer.post("/references/drop/", drop)
    assert (refused.status_code, refused.text) == (422, "“take.png” is not an image file.")
    assert not Asset.objects.exists()


def test_only_a_file_that_is_usable_and_in_sight_can_be_picked(designer, photos, administrator):
    def pick(asset):
        return designer.post("/references/pick/", {"name": "refs", "kind": "image", "asset": asset.uuid})

    assert values(pick(photos[0]).text) == [photos[0].handle]
    Asset.objects.update(trashed_at=timezone.now())
    assert pick(photos[0]).status_code == 422
    assert pick(store_upload(administrator, Project.objects.create(name="Other").pk, uploaded())).status_code == 404


def test_the_picker_pages_through_one_kind_newest_first(designer, photos, creator, project, monkeypatch):
    store_upload(creator, project.pk, uploaded(sound()))
    monkeypatch.setattr(references, "PAGE_SIZE", 2)
    first = designer.get("/references/", {"project": project.pk, "kind": "image"})
    second = designer.get(html.unescape(re.search(r'hx-get="([^"]*before[^"]*)"', first.text)[1]))

    assert choices(first) + choices(second) == [str(photo.uuid) for photo in photos[::-1]]
    assert "Show more" not in second.text
    assert "<img src=x" not in first.text


def test_the_picker_finds_an_upload_by_name(designer, photos):
    assert choices(designer.get("/references/", {"q": "kite"})) == [str(photos[1].uuid)]
