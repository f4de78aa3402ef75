import pytest

from jobs.models import CatalogueModel, Job
from sumeboard.accounts.models import Project, Role
from sumeboard.studio.options import can_offer, flatten
from tests.studio.pages import HTMX, filled, toast


def test_every_offered_model_generates_with_exactly_what_its_form_shows(designer):
    specs = [model.spec for model in CatalogueModel.objects.offered() if can_offer(model.spec)]
    assert {spec.router for spec in specs} == {"image", "video"}
    assert "retouch-1" not in [spec.id for spec in specs]

    for spec in specs:
        assert designer.post("/", filled(designer, kind=spec.router, model=spec.id)).status_code == 302
        defaults = {field.name: field.default for field in spec.fields if field.default is not None}
        assert flatten(Job.objects.get(model=spec.id).input) == defaults | {"prompt": "a paper boat"}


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
        ({"project": "999999"}, "You cannot generate there."),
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

    assert "Price unknown" in designer.post("/compose/", filled(designer), headers=HTMX).text


def test_reuse_fills_in_a_jobs_settings(designer, make_job):
    job = make_job("a red kite", model="gouache-pro", aspect_ratio="16:9")

    values = designer.get("/", {"reuse": job.uuid}).context["form"].values()

    assert (values["prompt"], values["model"], values["input.aspect_ratio"]) == ("a red kite", "gouache-pro", "16:9")
    assert designer.get("/", {"reuse": "nonsense"}).status_code == 404


def test_the_chosen_project_is_billed(browse, administrator, catalogue):
    other = Project.objects.create(name="Spring campaign")
    client = browse(administrator)

    client.post("/", filled(client, project=other.pk))

    assert Job.objects.get().project == other


def test_a_viewer_cannot_generate(designer, browse, member):
    form = filled(designer)
    viewer = browse(member("client", Role.VIEWER))

    assert "You can look, but not generate" in viewer.post("/", form).text
    assert not Job.objects.exists()
