import html
import re

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from django.utils import timezone

from jobs.models import Asset, Job, Reference
from sumeboard.accounts.models import Project, Role
from sumeboard.library.actions import lineage
from sumeboard.library.actions.comments import add_comment
from sumeboard.library.comparison import prompts_of
from tests.library.items import ids, result, upload
from tests.studio.pages import HTMX, shown


@pytest.fixture
def designer(client, creator):
    client.force_login(creator.user)
    return client


@pytest.fixture
def outsider(member):
    return member("outsider", project=Project.objects.create(name="Autumn"))


def url(asset, query=""):
    return reverse("item", args=[asset.uuid]) + query


def steps(page):
    links = re.findall(r'href="([^"]+)" aria-label="(Previous|Next)"', page.text)
    return {name: html.unescape(href) for href, name in links}


def made_from(job, *sources):
    Job.objects.filter(pk=job.pk).update(input=job.input | {"image_urls": [source.handle for source in sources]})
    Reference.objects.bulk_create(Reference(job=job, asset=source) for source in sources)
    return result(job)


def test_stepping_keeps_to_the_filter_even_from_an_item_that_has_left_it(designer, creator):
    oldest, _, middle, _, newest = (upload(creator, verdict=each) for each in ("picked", "", "", "", "picked"))
    query = "?verdict=picked"
    assert steps(designer.get(url(middle, query))) == {"Previous": url(newest, query), "Next": url(oldest, query)}
    assert steps(designer.get(url(oldest, query))) == {"Previous": url(newest, query)}


def test_with_no_filter_stepping_keeps_to_the_items_own_project(client, administrator, creator, outsider):
    mine = [upload(creator), upload(outsider), upload(creator)]
    client.force_login(administrator.user)
    assert steps(client.get(url(mine[0]))) == {"Previous": url(mine[2])}
    assert steps(client.get(url(mine[1]))) == {}


def test_lineage_runs_both_ways(creator, make_job):
    photo = upload(creator)
    edit = made_from(make_job(), photo)
    retouched = upload(creator, version_of=edit)
    again = made_from(make_job(), edit, photo)
    assert [list(lineage.sources(creator, each)) for each in (photo, edit, retouched)] == [[], [photo], [edit]]
    assert list(lineage.derivatives(creator, photo)) == [edit, again]
    assert list(lineage.derivatives(creator, edit)) == [retouched, again]


def test_nothing_of_another_project_shows(designer, client, creator, outsider, make_job):
    theirs, mine = upload(outsider, "embargoed.jpg"), upload(creator)
    edit = made_from(make_job(), theirs, mine)
    their_edit = made_from(make_job("embargoed", actor=outsider), edit)
    for page in (designer.get(url(edit, "?project=all")), designer.get(reverse("compare"), {"asset": ids(edit, mine)})):
        assert url(mine) in page.text
        assert not any(secret in page.text for secret in ("embargoed", str(theirs.uuid), str(their_edit.uuid)))
    assert designer.get(url(theirs)).status_code == 404
    assert designer.get(reverse("refresh-item", args=[theirs.uuid])).status_code == 404
    assert designer.get(reverse("compare"), {"asset": ids(mine, theirs)}).status_code == 404


def test_a_viewer_is_offered_only_what_they_may_do(client, member, make_job):
    client.force_login(member("client lead", Role.VIEWER).user)
    page = client.get(url(result(make_job(), verdict="picked"))).text
    assert all(offer in page for offer in ("Picked", "Download", "Write a comment"))
    assert not any(offer in page for offer in (reverse("verdict"), reverse("trash"), "as=edit"))


def test_a_removed_file_keeps_its_page(designer, make_job):
    gone = result(make_job("a lighthouse"), file="", trashed_at=timezone.now(), purged_at=timezone.now())
    page = designer.get(url(gone)).text
    assert "a lighthouse" in page
    assert f"/files/{gone.uuid}" not in page


def test_a_verdict_redraws_the_tools_and_not_the_clip(designer, make_job):
    clip = result(make_job(), content_type="video/mp4")
    before = shown(designer.get(url(clip)))
    Asset.objects.update(verdict="picked")
    news = designer.get(reverse("refresh-item", args=[clip.uuid]), before, headers=HTMX).text
    assert re.findall(r'id="(\w+)-all"', news) == ["tools"]


def test_the_page_costs_the_same_queries_however_much_is_on_it(designer, creator, make_job):
    item = made_from(make_job(), upload(creator))

    def queries_after_adding(count):
        for number in range(count):
            made_from(make_job(), item)
            add_comment(creator, item.uuid, f"{number} of {count}")
        designer.get(url(item))
        with CaptureQueriesContext(connection) as queries:
            designer.get(url(item))
        return len(queries)

    assert queries_after_adding(1) == queries_after_adding(4)


def test_compare_marks_the_settings_and_words_that_differ(designer, make_job):
    red = result(make_job("a red boat", aspect_ratio="1:1", num_images=1))
    blue = result(make_job("A blue boat", aspect_ratio="16:9", num_images=1))
    page = designer.get(reverse("compare"), {"asset": ids(blue, red)})
    assert re.findall(r'<tr class="differs">\s*<th scope="row">([^<]+)', page.text) == ["Prompt", "Aspect ratio"]
    assert re.findall("<mark>(.*?)</mark>", page.text) == ["blue", "red"]


def test_prompts_without_spaces_are_compared_by_the_character(make_job):
    prompts = prompts_of([result(make_job(prompt)) for prompt in ("赤い船", "青い船")])
    assert prompts == [[("赤", True), ("い船", False)], [("青", True), ("い船", False)]]


@pytest.mark.parametrize(("count", "status"), [(0, 400), (1, 400), (2, 200), (4, 200), (5, 400)])
def test_compare_takes_two_to_four(designer, creator, count, status):
    chosen = ids(*(upload(creator) for _ in range(count)))
    assert designer.get(reverse("compare"), {"asset": chosen * 2}).status_code == status
