import html

import pytest
from django.utils import timezone

from jobs.models import Asset, Job, Status
from sumeboard.accounts.models import Role
from sumeboard.library.actions.trash import trash
from tests.studio.pages import HTMX, toast


def text_of(client, url):
    return html.unescape(client.get(url).text)


def test_the_page_shows_the_result_the_exact_request_and_both_timelines(designer, make_job, engine, sandbox):
    job = make_job("a <script> kite")
    engine.finish(job)

    page = designer.get(f"/jobs/{job.uuid}/").text
    timeline = designer.get(f"/jobs/{job.uuid}/timeline/", headers=HTMX).text

    assert "<script> kite" not in page
    assert f"<pre>{sandbox.charges()[0].body.decode()}</pre>" in html.unescape(page)
    assert f"/files/{job.outputs[0].uuid}/download/" in page
    assert ">Sumeboard</td>" in timeline
    assert ">Sume</td>" in timeline


def test_check_status_says_what_it_found_and_sends_nothing(designer, make_job, engine, sandbox):
    job = make_job("#slow")
    engine.run(2)

    assert toast(designer.post(f"/jobs/{job.uuid}/check/", headers=HTMX)) == "Sume says: rendering."
    assert len(sandbox.charges()) == 1


def test_cancel_says_whether_it_was_in_time(designer, make_job, engine):
    started = make_job("#slow")
    engine.run(2)
    waiting = make_job()

    assert "Canceled in time" in designer.post(f"/jobs/{waiting.uuid}/cancel/", follow=True).text
    assert "Too late" in designer.post(f"/jobs/{started.uuid}/cancel/", headers=HTMX).text


def test_run_again_shows_a_price_and_keeps_to_it(designer, make_job, engine, sandbox):
    job = make_job()
    engine.finish(job)
    url = f"/jobs/{job.uuid}/again/"
    question = designer.get(url)
    form = {"press": question.context["form"]["press"].value(), "agreed": question.context["total"]}
    assert "Run again for $" in question.text

    assert designer.post(url, form | {"agreed": 1}).status_code == 409
    assert designer.post(url, form | {"agreed": ""}).status_code == 409
    designer.post(url, form)
    designer.post(url, form)

    engine.finish()
    assert len(sandbox.charges()) == 2


@pytest.mark.parametrize("url", ["/?view=grid", "/?view=list", "/jobs/{}/"])
def test_trouble_is_explained_with_its_button_in_every_view(designer, make_job, engine, url):
    failed, short, uncopied, slow = make_job("#fail"), make_job("#short", num_images=2), make_job(), make_job("#slow")
    engine.run(12)
    uncopied.assets.update(file="", copy_due_at=timezone.now(), copy_failures=3)
    Job.objects.filter(pk=slow.pk).update(is_slow=True)

    for job, words, button in [
        (failed, "Nothing was charged.", "again/"),
        (short, "only 1 of the 2 files", "again/"),
        (uncopied, "keeps failing", "retry/"),
        (slow, "longer than usual", "check/"),
    ]:
        page = text_of(designer, url.format(job.uuid))
        [card] = [card for card in page.split("<article") if f'data-job="{job.uuid}"' in card]
        assert words in card
        assert button in card


def test_a_viewer_is_offered_nothing_that_spends_or_cancels(browse, member, make_job, engine):
    engine.finish(make_job())
    make_job()

    page = browse(member("client", Role.VIEWER)).get("/").text

    assert "Download" in page
    assert "/again/" not in page
    assert "/cancel/" not in page


@pytest.mark.parametrize(("choice", "status"), [("resend", Status.WAITING), ("abandon", Status.CANCELED)])
def test_only_a_manager_who_accepts_the_charge_decides(designer, browse, manager, make_job, choice, status):
    job = make_job()
    now = timezone.now()
    Job.objects.update(status=Status.HELD, error_code="unsettled", unsettled_since=now, due_at=now)
    url = f"/jobs/{job.uuid}/consent/"
    accepted = {"choice": choice, "accept_charge": "on"}

    assert url not in designer.get("/").text
    assert designer.post(url, accepted).status_code == 403
    producer = browse(manager)
    assert url in producer.get("/?whose=all").text
    assert "I accept a possible charge" in producer.get(url).text
    assert producer.post(url, {"choice": choice}).status_code == 409
    assert Job.objects.get().status == Status.HELD

    producer.post(url, accepted)
    assert Job.objects.get().status == status


def test_a_file_is_an_attachment_only_when_downloaded(designer, make_job, engine):
    engine.finish(make_job())
    url = f"/files/{Asset.objects.get().uuid}/"

    assert designer.get(url).response.headers["content-disposition"].startswith("inline")
    assert designer.get(f"{url}download/").response.headers["content-disposition"].startswith("attachment")
    assert designer.get(f"{url}preview/").response.media_type == "image/webp"


def test_the_page_shows_the_references_that_a_job_was_given(designer, make_job, upload):
    photo = upload()
    job = make_job(image_urls=[photo.handle, "https://example.com/<b>.png"])

    page = designer.get(f"/jobs/{job.uuid}/").text

    assert f"/files/{photo.uuid}/preview/" in page
    assert "https://example.com/&lt;b&gt;.png" in page


@pytest.mark.parametrize("url", ["/?view=grid", "/?view=list", "/jobs/{}/"])
def test_a_trashed_result_says_so(designer, result, creator, url):
    trash(creator, [result.uuid])

    page = designer.get(url.format(result.job.uuid)).text

    assert "In the trash" in page
    assert f"/files/{result.uuid}/" not in page
