"""Options that nobody set."""

from jobs.models import Asset, Job
from sumeboard.sheets import preselection
from sumeboard.sheets.actions import redo, versions
from sumeboard.sheets.actions.items import Payment
from sumeboard.sheets.actions.redo import Redo, Which
from sumeboard.sheets.places import Places
from tests.sheets.drafts import confirm, draft

ONE_ROW = "Product,Colour\nmug,sage\n"


def test_an_unset_option_costs_what_it_does_on_the_create_page(creator, engine, sandbox):
    sandbox.switches.small_media = True
    confirm(creator, draft(creator, "Product,Colour,Resolution\nmug,sage,\njug,red,2K\n"))
    engine.finish()

    assert [job.input["resolution"] for job in Job.objects.order_by("pk")] == ["1K", "2K"]
    assert [charge.captured_cents for charge in sandbox.charges() if "mug" in charge.prompt] == [3]


def test_a_batch_keeps_what_was_preselected_when_it_first_ran(catalogue, creator, monkeypatch):
    confirm(creator, draft(creator))
    monkeypatch.setattr(preselection, "PRICED", ())

    assert versions.preview(creator, draft(creator).uuid).to_make == 0
    assert versions.preview(creator, draft(creator, options={"resolution": "1K"}).uuid).to_make == 0


def test_a_redo_with_another_model_gets_its_options_as_a_version_would(creator, engine, sandbox):
    sandbox.switches.small_media = True
    batch = confirm(creator, draft(creator, ONE_ROW)).sheet.batch
    engine.finish()
    Asset.objects.update(verdict="rejected")
    [job] = redo.run(creator, batch.uuid, Redo(Which.REJECTED, model="gouache-pro"), Payment("press")).jobs
    confirm(creator, draft(creator, ONE_ROW, models=["gouache-pro"]))
    engine.finish()

    assert (job.input["quality"], len(sandbox.charges())) == ("medium", 2)


def test_a_preselected_option_gives_way_to_a_model_that_cannot_take_it(creator, engine):
    batch = confirm(creator, draft(creator, ONE_ROW, template="#fail", models=["daydream-3"])).sheet.batch
    engine.finish()

    offer = redo.offer(creator, Places.of(batch), Redo(Which.FAILED, model="matinee-1"))
    assert ([order.input["duration"] for order in offer.orders.values()], offer.left_out) == ([4], ["duration"])
