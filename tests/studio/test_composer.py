from collections import Counter

import pytest
from django.http import QueryDict
from django.utils import timezone

from jobs.actions.catalogue import pin_model
from jobs.models import CatalogueModel, Job
from sumeboard.accounts.models import Project, Role, User
from sumeboard.studio.composer.form import posted
from sumeboard.web.problems import Forbidden
from tests.studio.pages import HTMX, as_posted, filled, toast


def test_a_repeated_post_is_charged_once_and_a_new_press_again(designer, engine, sandbox):
    form = filled(designer)

    assert toast(designer.post("/", form, headers=HTMX)) == "Started."
    assert "not sent twice" in toast(designer.post("/", form, headers=HTMX))
    engine.finish()
    assert len(sandbox.charges()) == 1

    designer.post("/", filled(designer))
    designer.post("/", form | {"prompt": "edited before pressing again"})
    engine.finish()
    assert len(sandbox.charges()) == 3


@pytest.mark.parametrize("headers", [HTMX, {}])
@pytest.mark.parametrize(
    ("fault", "message"),
    [
        ({"prompt": "  "}, "Describe what you want to make."),
        ({"prompt": "a\x00b"}, "Null characters"),
        ({"prompt": "x" * 20_001}, "at most 20,000 characters"),
        ({"model": "unheard-of"}, "That model is not offered"),
        ({"input.aspect_ratio": "7:1"}, "7:1 is not one of the available choices"),
        ({"takes": "99"}, "99 is not one of the available choices"),
        ({"also": "unheard-of"}, "That model is not offered"),
        ({"also": "retouch-1"}, "Retouch 1 cannot take this. Images: This is required."),
        ({"input.image_urls": "asset:nonsense"}, "Choose a file from the library"),
        ({"input.image_urls": "asset:00000000-0000-0000-0000-000000000000"}, "There is no such file."),
        ({"agreed": "anything"}, "Reload the page"),
        ({"press": "guessable"}, "Reload the page"),
        ({"model": "doodle-flash"}, "The model has changed."),
    ],
)
def test_bad_input_is_explained_and_stores_nothing(designer, fault, message, headers):
    response = designer.post("/", filled(designer, model="aurora-2") | fault, headers=headers)

    assert message in response.text
    assert fault.get("prompt", "a paper boat") in response.text
    assert not Job.objects.exists()


def test_the_form_keeps_what_was_typed_after_generate(designer):
    page = designer.post("/", filled(designer, prompt="<b>two\r\nlines", **{"input.aspect_ratio": "16:9"}), follow=True)

    assert Job.objects.get().prompt == "<b>two\nlines"
    assert "<b>two" not in page.text
    assert "&lt;b&gt;two\r\nlines</textarea>" in page.text
    assert '<option value="16:9" selected>' in page.text


def test_the_price_follows_the_options_before_there_is_a_prompt(designer, sandbox):
    form = filled(designer, model="aurora-2", prompt="")

    one, four = (designer.post("/compose/", form | {"input.num_images": n}, headers=HTMX) for n in (1, 4))

    assert four.context["price"].micros == 4 * one.context["price"].micros > 0
    assert "<select" not in four.text
    assert sandbox.charges() == []


def test_an_unknown_price_is_not_shown_as_free(designer, sandbox):
    sandbox.inject("estimate", "html", times=10)

    answer = designer.post("/compose/", filled(designer), headers=HTMX).text

    assert "Price unknown" in answer
    assert "$" not in answer


def test_reuse_fills_in_a_jobs_settings(designer, make_job):
    job = make_job("a red kite", model="gouache-pro", aspect_ratio="16:9")

    values = designer.get("/", {"reuse": job.uuid}).context["form"].draft()

    assert (values["prompt"], values["model"], values["input.aspect_ratio"]) == ("a red kite", "gouache-pro", "16:9")
    assert designer.get("/", {"reuse": "nonsense"}).status_code == 404


def test_the_chosen_project_is_billed(browse, administrator, catalogue):
    other = Project.objects.create(name="Spring campaign")
    client = browse(administrator)

    client.post("/", filled(client, project=other.pk))

    assert Job.objects.get().project == other


def test_those_who_cannot_generate_are_told_why(designer, browse, member, creator, project):
    form = filled(designer)
    finance = member("accountant")
    User.objects.filter(pk=finance.user.pk).update(is_finance=True)

    assert "You can look, but not generate" in browse(member("client", Role.VIEWER)).post("/", form).text
    assert "Finance does not generate" in browse(finance).post("/", form).text
    assert browse(member("outsider", project=Project.objects.create(name="Other"))).post("/", form).status_code == 404
    Project.objects.update(archived_at=timezone.now())
    page = browse(creator).post("/", form).text
    assert "is archived" in page
    assert 'id="composer"' not in page
    assert not Job.objects.exists()


def test_switching_model_keeps_what_applies_and_says_what_it_dropped(designer, upload):
    photo = upload().handle
    form = filled(designer, model="aurora-2", **{"input.aspect_ratio": "9:16", "input.image_urls": photo})

    to_video = designer.post("/compose/", form | {"model": "daydream-3"})
    to_text_only = designer.post("/compose/", form | {"model": "doodle-flash"})

    kept = as_posted(to_video)
    assert (kept["kind"], kept["input.aspect_ratio"], kept["input.image_url"]) == ("video", "9:16", photo)
    assert "Not carried over to Doodle Flash: Images (1)" in to_text_only.text


def test_a_pictures_default_shape_is_not_carried_to_a_clip(designer):
    form = filled(designer, model="aurora-2")

    to_video = as_posted(designer.post("/compose/", form | {"kind": "video"}))

    assert (form["input.aspect_ratio"], to_video["input.aspect_ratio"]) == ("1:1", "16:9")


def test_a_chosen_duration_is_never_taken_for_a_sources_length(designer):
    form = filled(designer, model="daydream-3")

    assert as_posted(designer.post("/compose/", form | {"model": "talking-portrait"}))["input.duration"] == ""


def test_takes_on_several_models_are_one_group_at_the_price_shown(designer, engine, sandbox):
    form = filled(designer, model="aurora-2", also="gouache-pro", takes=3, **{"input.aspect_ratio": "16:9"})

    page = designer.post("/", form, follow=True)
    engine.finish()

    jobs = Job.objects.all()
    assert Counter(job.model_id for job in jobs) == {"aurora-2": 3, "gouache-pro": 3}
    assert {job.input["aspect_ratio"] for job in jobs} == {"16:9"}
    assert sum(job.reserved_micros for job in jobs) == int(form["shown_micros"])
    assert page.text.count("6 takes on 2 models") == 1
    assert len(sandbox.charges()) == 6


def test_the_picker_leads_with_recent_and_pinned_models(designer, make_job, creator, administrator):
    pinned = CatalogueModel.objects.get(pk="gouache-pro")
    with pytest.raises(Forbidden):
        pin_model(creator, pinned, pinned=True)
    pin_model(administrator, pinned, pinned=True)
    make_job(model="flipbook-mini")
    make_job(model="doodle-flash")

    form = designer.get("/").context["form"]

    listed = [spec.id for _, specs in form.offer.sections() for spec in specs]
    assert listed[:3] == ["doodle-flash", "flipbook-mini", "gouache-pro"]
    assert sorted(listed) == sorted(CatalogueModel.objects.offered().values_list("pk", flat=True))
    assert form.spec.id == "gouache-pro"


def test_text_that_begins_like_a_reference_stays_text():
    assert posted(QueryDict("input.negative_prompt=asset:+logos")) == {"input.negative_prompt": "asset: logos"}
