"""Retrying, redoing, culling and delivering, through the actions, the pages and the API."""

import io
import re
from collections import Counter

import pytest
from django.urls import reverse
from PIL import Image

from jobs.actions.batches import cancel_batch
from jobs.actions.create import Consent, ConsentNeeded
from jobs.models import Asset, Job
from sumeboard.accounts.models import Notice, Project, Role
from sumeboard.sheets import contact_sheet
from sumeboard.sheets.actions import redo, running, versions
from sumeboard.sheets.actions.items import Payment
from sumeboard.sheets.actions.redo import Redo, Which
from sumeboard.sheets.models import Cell
from sumeboard.sheets.places import Places
from sumeboard.spend.actions.moves import move_jobs
from sumeboard.web.problems import Conflict, Invalid
from tests.api.conftest import Api
from tests.library.media import uploaded
from tests.library.test_downloads import downloaded
from tests.sheets.drafts import confirm, draft
from tests.studio.pages import HTMX, shown

SHEET = "SKU,Product,Colour\n00417,mug,sage\n../18,teapot,ochre\n00502,#fail jug,slate\n00503,#moderate,red\n"


@pytest.fixture
def engine(engine, sandbox):
    sandbox.switches.small_media, sandbox.switches.render_seconds = True, 1
    return engine


@pytest.fixture
def batch(creator, engine, client):
    """Two rows done and two failed, in two ratios."""
    version = confirm(creator, draft(creator, SHEET, ratios=["1:1", "4:5"]))
    engine.finish()
    client.force_login(creator.user)
    return version.sheet.batch


def job_at(row, column):
    return Cell.objects.get(row=row, column=column).item.job


def reject(row, column):
    job_at(row, column).assets.update(verdict="rejected")


def prompts(sandbox):
    return Counter(charge.prompt for charge in sandbox.charges()[8:])


def agreeing(question):
    fields = re.findall(r'name="(press|shown|agreed|cause)" value="([^"]*)"', question.text)
    return dict(fields)


def test_redo_runs_only_the_rejected_once_in_their_cells(batch, client, engine, sandbox):
    reject(0, 1)
    url = reverse("redo-batch", args=[batch.uuid])
    first, other_tab = (agreeing(client.get(url)) | {"prompt": "{PRODUCT} alone, {prompt}"} for _ in range(2))
    answers = [client.post(url, press, headers=HTMX).status_code for press in (first, first, other_tab)]
    engine.finish()

    assert answers == [204, 204, 409]
    assert prompts(sandbox) == {"mug alone, mug on sage linen": 1}
    assert job_at(0, 1).input == {"prompt": "mug alone, mug on sage linen", "resolution": "1K", "aspect_ratio": "4:5"}
    assert [notice.body for notice in Notice.objects.order_by("pk")] == ["4 done, 4 failed.", "1 done."]


def test_a_price_that_was_shown_does_not_pay_for_other_cells_or_a_dearer_model(batch, client):
    reject(0, 1)
    url = reverse("redo-batch", args=[batch.uuid])
    press = agreeing(client.get(url))
    assert "which is over" in client.post(url, press | {"model": "gouache-pro"}, headers=HTMX).text
    Asset.objects.update(verdict="")
    reject(1, 0)
    assert "Other cells" in client.post(url, press, headers=HTMX).text
    assert Job.objects.count() == 8


def test_one_cause_can_be_retried_with_another_model(batch, creator, engine, sandbox, settings):
    wanted = Redo(Which.FAILED, "content_policy_rejected", "a {colour} bowl", "pretend/linocut")
    settings.CONFIRM_ABOVE_USD = 0
    with pytest.raises(ConsentNeeded):
        redo.run(creator, batch.uuid, wanted, Payment("press", consent=Consent.NOT_ASKED))
    redo.run(creator, batch.uuid, wanted, Payment("press"))
    engine.finish()
    assert prompts(sandbox) == {"a red bowl": 2}
    assert (job_at(3, 0).model_id, Places.of(batch).failed().count()) == ("pretend/linocut", 2)


def test_a_prompt_reaches_nothing_but_the_cells_words(batch, creator):
    with pytest.raises(Invalid, match="There is no"):
        redo.offer(creator, Places.of(batch), Redo(Which.FAILED, prompt="{sku.__class__}"))


def test_a_new_prompt_reads_columns_as_the_first_did(creator, engine):
    story = "a long story " * 20 + "ends"
    text = f"Model,Product Story,Notes\nX200,{story},\n"
    batch = confirm(creator, draft(creator, text, template="#fail", ratios=["1:1", "4:5"])).sheet.batch
    engine.finish()

    def offered(prompt):
        return redo.offer(creator, Places.of(batch), Redo(Which.FAILED, prompt=prompt)).orders.values()

    assert [one.input["prompt"] for one in offered("{model}: {product_story} {notes?}")] == [f"X200: {story}"] * 2
    with pytest.raises(Invalid, match=r"Row X200: \{notes\} is empty"):
        offered("{notes}")


def test_a_cell_whose_redo_was_canceled_can_be_redone(batch, creator, engine, sandbox):
    reject(0, 0)
    redo.run(creator, batch.uuid, Redo(Which.REJECTED), Payment("first"))
    cancel_batch(creator, batch.uuid)
    redo.run(creator, batch.uuid, Redo(Which.REJECTED), Payment("second"))
    engine.finish()
    assert (prompts(sandbox), Places.of(batch).rejected().count()) == ({"mug on sage linen": 1}, 0)


def test_moved_jobs_are_hidden_from_their_batch_and_not_paid_for_again(batch, creator, administrator, client):
    moved = [job_at(0, 0), job_at(2, 0)]
    move_jobs(administrator, [job.uuid for job in moved], Project.objects.create(name="Other").pk, "Wrong client")

    page = client.get(reverse("batch", args=[batch.uuid])).text
    assert ("3 done, 3 failed" in page, page.count(">Moved<")) == (True, 2)
    assert not any(str(thing.uuid) in page for thing in (*moved, *moved[0].outputs))
    assert running.pick_all_not_rejected(creator, batch.uuid) == 3
    assert len(redo.offer(creator, Places.of(batch), Redo(Which.FAILED)).orders) == 3
    assert versions.preview(creator, draft(creator, SHEET).uuid).to_make == 0


def test_the_picks_are_delivered_named_sized_and_with_warnings(batch, creator, client):
    reject(1, 1)
    takes = reverse("batch-take", args=[batch.uuid, job_at(0, 0).uuid])
    client.post(f"{takes}upload/", {"file": uploaded(name="clean.png")})
    assert "clean.png" in client.get(takes).text
    assert running.pick_all_not_rejected(creator, batch.uuid) == 2

    url = reverse("deliver-batch", args=[batch.uuid])
    assert "Row ../18 has no pick in 4:5." in client.get(url).text
    assert "There is no {size}" in client.get(url, {"pattern": "{size}"}).text
    assert "Give a width" in client.get(url, {"pattern": "a", "size-4:5": "99999x1"}).text
    files, manifest = downloaded(
        client.get(url, {"pattern": "{sku}_{ratio}", "format-4:5": "jpeg", "size-4:5": "40x50"})
    )

    assert sorted(files) == ["00417_1x1.png", "00417_4x5.jpg", "PROBLEMS.txt", "_18_1x1.png"]
    assert Image.open(io.BytesIO(files["00417_4x5.jpg"])).size == (40, 50)
    assert manifest["00417_1x1.png"]["uploaded_as"] == "clean.png"
    assert [row["row"] for row in manifest.values() if row["status"] == "missing"] == ["../18", "00502", "00503"]


def test_the_page_groups_failures_pages_and_sends_only_what_changed(batch, client, monkeypatch):
    monkeypatch.setattr(contact_sheet, "CELLS_PER_PAGE", 6)
    url, refresh = reverse("batch", args=[batch.uuid]), reverse("refresh-batch", args=[batch.uuid])
    page = client.get(url)
    assert page.text.count("Retry these") == 2
    assert "Rows 1–3 of 4" in page.text
    assert "Rows 4–4 of 4" in client.get(url, {"from": 3}).text
    assert "Rows 1–2 of 2" in client.get(url, {"show": "failed"}).text
    assert client.get(refresh, shown(page)).status_code == 204
    reject(1, 0)
    assert re.findall(r'id="rows-(\d)"', client.get(refresh, shown(page)).text) == ["1"]
    assert "4 done, 4 failed" in client.get(reverse("batches")).text


def test_viewers_only_look_and_outsiders_find_nothing(batch, client, member):
    urls = {name: reverse(name, args=[batch.uuid]) for name in ("batch", "deliver-batch", "retry-batch", "pick-batch")}
    outsider = member("outsider", project=Project.objects.create(name="Other"))
    for actor, expected in (member("guest", Role.VIEWER), [200, 200, 403, 403]), (outsider, [404] * 4):
        client.force_login(actor.user)
        answers = [(client.post if name == "pick-batch" else client.get)(url) for name, url in urls.items()]
        assert [answer.status_code for answer in answers] == expected


def test_a_batch_from_the_api_is_steered_retried_and_delivered(creator, engine, sandbox, client):
    api = Api(creator)
    orders = [{"model": "aurora-2", "input": {"prompt": prompt}} for prompt in ("#fail", "a kite")]
    id = api.post("/batches", {"jobs": orders}).json()["id"]
    path = f"/batches/{id}"
    assert [api.post(f"{path}/{verb}").json()["state"] for verb in ("pause", "resume")] == ["paused", "running"]
    engine.finish()
    assert [failure["count"] for failure in api.get(path).json()["failures"]] == [1]

    tries = [("a boat", ""), ("a boat", "key"), ("a boat", "key"), ("a car", "key"), ("a boat", "other")]
    answers = [api.post(f"{path}/retry", {"prompt": prompt}, key=key).status_code for prompt, key in tries]
    assert answers == [400, 202, 200, 409, 409]
    engine.finish()
    assert len(sandbox.charges()) == 3
    assert api.get("/batches").json()["items"][0]["counts"] == {"completed": 2}
    assert [cell["job"]["input"]["prompt"] for cell in api.get(f"{path}/cells").json()["items"]] == ["a boat", "a kite"]
    assert api.post(f"{path}/pick").json() == {"picked": 2}
    assert sorted(downloaded(api.get(f"{path}/delivery", {"format": "jpeg"}))[0]) == ["1.jpg", "2.jpg"]
    client.force_login(creator.user)
    assert "Rows 1–2 of 2" in client.get(reverse("batch", args=[id])).text


def test_a_result_that_was_redone_cannot_be_retouched(batch, creator):
    reject(0, 0)
    earlier = job_at(0, 0)
    redo.run(creator, batch.uuid, Redo(Which.REJECTED), Payment("press"))
    with pytest.raises(Conflict, match="redone since"):
        running.upload_take(creator, batch.uuid, earlier.uuid, uploaded())


def test_admin_pauses_resumes_and_cancels(catalogue, creator, administrator, client):
    batch = confirm(creator, draft(creator)).sheet.batch
    client.force_login(administrator.user)
    for action, said in ("pause", "Paused."), ("resume", "Resumed."), ("cancel", "Canceled 3 jobs"):
        chosen = {"action": action, "_selected_action": batch.pk}
        assert said in client.post(reverse("admin:jobs_batch_changelist"), chosen, follow=True).text


def test_cancel_counts_what_it_will_cancel_and_the_batch_does_not_pass_for_finished(catalogue, creator, member, client):
    version, colleague = confirm(creator, draft(creator), pilot=1), member("colleague")
    batch = confirm(colleague, version).sheet.batch
    client.force_login(creator.user)
    assert "Cancel 1 job that has not started?" in client.get(reverse("cancel-batch", args=[batch.uuid])).text

    for actor in (creator, colleague):
        cancel_batch(actor, batch.uuid)
    assert '<span class="badge">Canceled</span>' in client.get(reverse("batches")).text
