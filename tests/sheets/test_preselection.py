"""Options that nobody set."""

import pytest

from jobs.models import Asset, Job
from sumeboard.sheets import preselection
from sumeboard.sheets.actions import redo, versions
from sumeboard.sheets.actions.items import Payment
from sumeboard.sheets.actions.redo import Redo, Which
from sumeboard.sheets.models import Sheet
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


@pytest.mark.parametrize(
    ("old", "new", "sheet", "options", "expected"),
    [
        ("aurora-2", "gouache-pro", ONE_ROW, {}, {"quality": "medium"}),
        ("daydream-3", "flipbook-mini", ONE_ROW, {}, {"resolution": "480p"}),
        ("matinee-1", "daydream-3", ONE_ROW, {}, {"duration": 5, "generate_audio": True}),
        ("daydream-3", "flipbook-mini", ONE_ROW, {"resolution": "720p"}, {"resolution": "720p"}),
        ("daydream-3", "flipbook-mini", "Product,Colour,Resolution\nmug,sage,720p\n", {}, {"resolution": "720p"}),
    ],
)
def test_a_redo_with_another_model_gets_its_options_as_a_version_would(
    creator, engine, sandbox, old, new, sheet, options, expected
):
    sandbox.switches.small_media = True
    batch = confirm(creator, draft(creator, sheet, models=[old], options=options)).sheet.batch
    engine.finish()
    Asset.objects.update(verdict="rejected")
    [job] = redo.run(creator, batch.uuid, Redo(Which.REJECTED, model=new), Payment("press")).jobs
    engine.finish()
    confirm(creator, draft(creator, sheet, models=[new], options=options))
    engine.finish()

    assert (len(sandbox.charges()), {name: job.input[name] for name in expected}) == (2, expected)


def test_a_kept_option_that_the_model_has_dropped_does_not_block_the_batch(catalogue, creator):
    confirm(creator, draft(creator))
    Sheet.objects.update(preselected={"aurora-2": {"resolution": "1K", "quality": "medium"}})

    assert versions.preview(creator, draft(creator).uuid).faults == []


def test_a_redo_names_the_preselected_options_that_its_model_changes(creator, engine):
    batch = confirm(creator, draft(creator, ONE_ROW, template="#fail", models=["daydream-3"])).sheet.batch
    engine.finish()

    offer = redo.offer(creator, Places.of(batch), Redo(Which.FAILED, model="matinee-1"))
    assert ([order.input["duration"] for order in offer.orders.values()], offer.left_out) == (
        [4],
        ["duration", "generate_audio"],
    )
