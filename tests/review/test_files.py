"""Which files a link opens, and what is in them."""

import io

import av
import pytest
from django.utils import timezone
from PIL import Image, PngImagePlugin

from jobs.actions.create import create_jobs
from jobs.actions.quote import Order
from jobs.models import Asset
from sumeboard.accounts.models import Project
from sumeboard.library.actions import collections, trash
from sumeboard.review import sources
from sumeboard.review.actions import links
from sumeboard.review.progress import Progress
from sumeboard.spend.actions.moves import move_jobs
from tests.library.items import ids, result, upload
from tests.library.media import LOCATION, XMP, clip, exif, picture
from tests.review.conftest import PROMPT, Phone

# What the test clips and pictures hold in their tags.
TAG = LOCATION.encode()


def statuses(phone, asset):
    return {phone.load(view, asset).status_code for view in ("thumbnail", "file", "download")}


def is_closed(phone, asset):
    hidden = str(asset.uuid) not in phone.page
    return hidden and statuses(phone, asset) == {404} and phone.answer(asset).status_code == 404


def frames(content):
    with av.open(io.BytesIO(content)) as recording:
        return [bytes(frame.planes[0]) for frame in recording.decode(video=0)]


def test_a_link_opens_its_own_files_only(share, stills):
    share(stills[1])
    phone = Phone(share(stills[0], allows_downloads=True), "Client")
    assert statuses(phone, stills[0]) == {200}
    assert is_closed(phone, stills[1])


def test_downloads_are_refused_unless_allowed(phone, stills):
    assert phone.load("download", stills[0]).status_code == 403


def test_closing_a_link_closes_its_files_even_to_a_cache(creator, share, stills, clock):
    revoked, expired = (Phone(share(*stills, days=days, allows_downloads=True), "Client") for days in (9, 1))
    first = revoked.load("thumbnail", stills[0])
    cached = {"If-None-Match": first.headers["ETag"]}
    assert first.headers["Cache-Control"] == "private, no-cache"
    assert revoked.load("thumbnail", stills[0], **cached).status_code == 304

    links.revoke(creator, revoked.link.uuid)
    clock.shift(86_400)

    assert is_closed(revoked, stills[0])
    assert is_closed(expired, stills[0])
    assert revoked.load("thumbnail", stills[0], **cached).status_code == 404


def test_a_trashed_result_is_withdrawn_until_restored(creator, phone, stills):
    trash.trash(creator, ids(stills[0]))
    assert is_closed(phone, stills[0])
    trash.restore(creator, ids(stills[0]))
    assert phone.load("file", stills[0]).status_code == 200


def test_a_result_moved_to_another_project_is_withdrawn(administrator, engine, make_job, share):
    engine.finish(job := make_job())
    phone = Phone(share(*job.outputs), "Client")
    move_jobs(administrator, [job.uuid], Project.objects.create(name="Another client").pk, "Wrong project")
    assert is_closed(phone, job.outputs[0])


def test_a_result_waits_for_our_own_copy(make_job, share):
    asset = result(make_job(), file="", copy_due_at=timezone.now(), source_url="https://media.example/a.png")
    phone = Phone(share(asset), "Client")
    assert is_closed(phone, asset)
    assert "1 more is on its way" in phone.page
    assert "media.example" not in phone.page


def test_a_link_follows_its_collection(creator, stills):
    [collection] = collections.add_to_collection(creator, ids(*stills[:2]), "Look A")
    phone = Phone(links.share(creator, sources.find(creator, "collection", pk=collection.pk)), "Client")
    assert is_closed(phone, stills[2])

    collections.add_to_collection(creator, ids(stills[2]), "Look A")
    collections.remove_from_collection(creator, ids(stills[0]), collection.pk)

    assert is_closed(phone, stills[0])
    assert phone.load("file", stills[2]).status_code == 200
    collections.delete_collection(creator, collection.pk)
    assert phone.client.get(phone.url()).status_code == 404
    assert is_closed(phone, stills[2])


def test_a_batch_shows_its_picks_each_followed_by_its_versions(creator, stored):
    orders = [Order("aurora-2", {"prompt": words}) for words in ("a mug", "a jug")]
    first, second = create_jobs(creator, orders, key="batch", as_batch=True).jobs
    mug, jug, unpicked = stored(job=first, verdict="picked"), stored(job=second, verdict="picked"), stored(job=first)
    rejected = upload(creator, version_of=mug, verdict="rejected")
    retouched = upload(creator, version_of=rejected)
    others = [unpicked, upload(creator, version_of=unpicked), stored(verdict="picked")]
    link = links.share(creator, sources.find(creator, "batch", pk=first.batch_id))

    assert [shown.asset for shown in Progress(link).results] == [mug, retouched, jug]
    assert link.title == "For your review"
    assert sources.find_shown(link, retouched.uuid) == retouched
    assert all(is_closed(Phone(link, "Client"), asset) for asset in (rejected, *others))


def test_file_names_come_from_the_title_and_never_the_prompt(share, stills):
    phone = Phone(share(stills[0], title='../Spring "looks"', allows_downloads=True))
    name = f'filename="spring-looks-{stills[0].uuid.hex[:6]}.png"'
    assert PROMPT[:8].lower() in stills[0].download_name
    assert phone.load("file", stills[0]).headers["Content-Disposition"] == f"inline; {name}"
    assert phone.load("download", stills[0]).headers["Content-Disposition"] == f"attachment; {name}"


def png_text():
    text = PngImagePlugin.PngInfo()
    text.add_text("parameters", LOCATION)
    return text


@pytest.mark.parametrize(
    ("format", "tags"),
    [
        ("PNG", {"pnginfo": png_text(), "exif": exif()}),
        ("JPEG", {"exif": exif(), "xmp": XMP, "comment": TAG}),
        ("WEBP", {"exif": exif(), "xmp": XMP}),
        ("AVIF", {"exif": exif(), "xmp": XMP}),
        ("GIF", {"comment": TAG}),
    ],
)
def test_a_picture_loses_its_tags(share, stored, format, tags):
    asset = stored(tagged := picture(format, **tags), f"image/{format.lower()}")
    phone = Phone(share(asset, allows_downloads=True))
    assert TAG in tagged
    for view in ("thumbnail", "file", "download"):
        content = phone.load(view, asset).content
        assert TAG not in content
        assert Image.open(io.BytesIO(content)).size == (96, 128)


def test_a_drawing_loses_its_notes_and_runs_no_script(share, stored):
    asset = stored(b"<svg><!-- a --><title>b</title><desc/><path/><metadata id='c'>d</metadata></svg>", "image/svg+xml")
    response = Phone(share(asset)).load("thumbnail", asset)
    assert response.content == b"<svg><desc/><path/></svg>"
    assert response.headers["Content-Security-Policy"].startswith("sandbox")


def test_a_damaged_picture_is_not_sent_with_its_tags(share, stored):
    asset = stored(picture(pnginfo=png_text())[:-60])
    assert Phone(share(asset)).load("file", asset).status_code == 404


def test_only_a_download_is_full_size(share, stored):
    asset = stored(picture(image=Image.new("RGB", (4096, 64))))
    phone = Phone(share(asset, allows_downloads=True))
    assert [Image.open(io.BytesIO(phone.load(view, asset).content)).width for view in ("file", "download")] == [
        2048,
        4096,
    ]


@pytest.mark.parametrize(
    ("container", "codec", "options"),
    [
        ("mp4", "mpeg4", {"movflags": "use_metadata_tags"}),
        ("mp4", "mpeg4", {"movflags": "frag_keyframe+empty_moov+use_metadata_tags"}),
        ("webm", "libvpx", {}),
        ("webm", "libvpx", {"live": "1"}),
    ],
)
def test_a_clip_loses_its_tags_in_every_range_and_still_plays(share, stored, container, codec, options):
    asset = stored(tagged := clip(container, codec, **options), f"video/{container}")
    phone = Phone(share(asset))
    whole, at = phone.load("file", asset).content, tagged.index(TAG[:3]) + 2

    parts = [phone.load("file", asset, Range=f"bytes={span}") for span in (f"0-{at}", f"{at + 1}-")]

    assert TAG[:8] in tagged
    assert TAG[:8] not in whole
    assert frames(whole) == frames(tagged)
    assert [part.status_code for part in parts] == [206, 206]
    assert b"".join(part.content for part in parts) == whole
    assert Asset.objects.get(pk=asset.pk).file.read() == tagged
