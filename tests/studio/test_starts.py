"""Building on results, and presets."""

import pytest

from jobs.models import Job
from sumeboard.accounts.models import Membership, Project, Role
from sumeboard.library.actions.trash import trash
from sumeboard.library.models import Preset
from tests.studio.pages import HTMX, as_posted, filled, toast


def opened(client, **query):
    """The composer as an address opens it, once it has its price."""
    return as_posted(client.post("/compose/", as_posted(client.get("/", query))))


@pytest.mark.parametrize(("purpose", "kind"), [("edit", "image"), ("animate", "video"), ("reference", "image")])
def test_a_result_is_ready_to_build_on_in_its_own_project(designer, creator, result, engine, purpose, kind):
    elsewhere = Project.objects.create(name="Elsewhere")
    Membership.objects.create(user=creator.user, project=elsewhere, role=Role.CREATOR)
    assert designer.get("/").context["form"].project == elsewhere

    designer.post("/", opened(designer, **{"from": result.uuid, "as": purpose}) | {"prompt": "at dusk"})
    engine.finish()

    job = Job.objects.get(references__asset=result)
    assert (job.kind, job.project, job.status) == (kind, result.project, "completed")
    assert str(job.uuid) in designer.get("/").text


def test_a_reference_joins_the_draft_and_reuse_replaces_it(designer, result, upload):
    photo = upload().handle
    filled(designer, model="aurora-2", prompt="in hand", **{"input.image_urls": photo})

    joined = opened(designer, **{"from": result.uuid, "as": "reference"})
    reused = opened(designer, **{"from": result.uuid, "as": "reuse"})

    assert (joined["prompt"], joined["input.image_urls"]) == ("in hand", [photo, result.handle])
    assert (reused["prompt"], reused["model"], reused["input.aspect_ratio"]) == ("a red kite", "gouache-pro", "16:9")
    assert "input.image_urls" not in reused


def test_what_cannot_be_built_on_is_refused(designer, creator, result, upload):
    trash(creator, [result.uuid])
    for asset, purpose, status in [
        (result.uuid, "edit", 409),
        (result.uuid, "melt", 422),
        (upload().uuid, "reuse", 409),
        (upload("audio").uuid, "animate", 409),
        ("nonsense", "edit", 404),
    ]:
        assert designer.get("/", {"from": asset, "as": purpose}).status_code == status


def save(client, form, **fields):
    return client.post("/presets/save/", form | {"name": "Look A"} | fields, headers=HTMX)


def test_a_preset_brings_back_its_model_options_style_and_references(designer, upload, creator):
    photo = upload()
    options = {"input.aspect_ratio": "16:9", "input.image_urls": photo.handle}
    assert toast(save(designer, filled(designer, model="gouache-pro", style="in ink", **options))) == "Saved “Look A”."
    filled(designer, model="daydream-3", prompt="a heron")
    preset = Preset.objects.get()

    assert "a heron\n\nin ink</p>" in designer.get("/", {"preset": preset.pk}).text
    designer.post("/", opened(designer, preset=preset.pk))

    job = Job.objects.get()
    assert (job.model_id, job.prompt, job.input["aspect_ratio"]) == ("gouache-pro", "a heron\n\nin ink", "16:9")
    assert job.input["image_urls"] == [photo.handle]
    trash(creator, [photo.uuid])
    assert "A reference was left out" in designer.get("/", {"preset": preset.pk}).text


def test_presets_are_personal_or_the_projects(designer, browse, member, manager, project):
    form = filled(designer)
    for fields in ({"name": "Private"}, {"shared": "on"}, {"shared": "on", "name": "look a", "style": "newer"}):
        save(designer, form, **fields)
    assert save(designer, form, name=" ").status_code == 422
    private, shared = Preset.objects.order_by("pk")
    assert shared.style == "newer"

    colleague = browse(member("illustrator"))
    assert list(colleague.get("/presets/", {"project": project.pk}).context["presets"]) == [shared]
    assert colleague.get("/", {"preset": private.pk}).status_code == 404
    assert save(colleague, form, shared="on").status_code == 409
    assert colleague.post(f"/presets/{shared.pk}/delete/").status_code == 403
    assert save(browse(member("client", Role.VIEWER)), form).status_code == 403
    outsider = browse(member("outsider", project=Project.objects.create(name="Elsewhere")))
    assert outsider.get("/", {"preset": shared.pk}).status_code == 404

    browse(manager).post(f"/presets/{shared.pk}/delete/")
    assert list(Preset.objects.all()) == [private]


def test_an_administrator_pins_models_and_deletes_presets(designer, browse, administrator):
    save(designer, filled(designer), shared="on")
    preset, admin = Preset.objects.get(), browse(administrator)

    assert "aspect_ratio" in admin.get(f"/admin/library/preset/{preset.pk}/change/").text
    admin.post("/admin/library/preset/", {"action": "remove", "_selected_action": preset.pk})
    admin.post("/admin/jobs/cataloguemodel/", {"action": "pin", "_selected_action": "doodle-flash"})

    assert not Preset.objects.exists()
    assert as_posted(admin.get("/"))["model"] == "doodle-flash"
