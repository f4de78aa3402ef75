"""A version pays for nothing that a redo has already made."""

import uuid
from collections import Counter

import pytest

from jobs.actions.batches import cancel_batch
from jobs.models import Asset
from sumeboard.sheets.actions import redo, versions
from sumeboard.sheets.actions.items import Payment
from sumeboard.sheets.actions.redo import Redo, Which
from tests.sheets.drafts import SHEET, confirm, draft

ON_MARBLE = "{product} on marble"
BLACK_MUG = SHEET.replace("sage", "black")


@pytest.fixture
def first(creator, engine, sandbox):
    sandbox.switches.small_media, sandbox.switches.render_seconds = True, 1
    version = confirm(creator, draft(creator))
    engine.finish()
    return version


def redo_rows(actor, version, rows, **changes):
    Asset.objects.filter(job__in=version.cells.filter(row__in=rows).values("item__job")).update(verdict="rejected")
    wanted = Redo(Which.REJECTED, **changes)
    return list(redo.run(actor, version.sheet.batch.uuid, wanted, Payment(uuid.uuid4().hex)).jobs)


def jobs_of(version):
    return [cell.item and cell.item.job for cell in version.cells.all()]


def later_charges(sandbox):
    return Counter(charge.prompt for charge in sandbox.charges()[3:])


@pytest.mark.parametrize("has_ended", [True, False])
def test_a_row_that_takes_over_its_redo_keeps_it(first, creator, engine, sandbox, has_ended):
    [redone] = redo_rows(creator, first, [0], prompt="mug on black linen")
    if has_ended:
        engine.finish()

    for sheet in (BLACK_MUG, SHEET, BLACK_MUG):
        version = draft(creator, sheet)
        preview = versions.preview(creator, version.uuid)
        assert (preview.to_make, preview.to_cancel, preview.comparison.counts["unchanged"]) == (0, 0, 3)
        assert jobs_of(confirm(creator, version))[0] == redone
    engine.finish()
    assert later_charges(sandbox) == {"mug on black linen": 1}


def test_a_version_with_the_redos_model_makes_only_the_other_rows(first, creator, engine, sandbox):
    [redone] = redo_rows(creator, first, [1], model="pretend/linocut")
    second = confirm(creator, draft(creator, models=["pretend/linocut"]))
    engine.finish()

    assert jobs_of(second)[1] == redone
    assert list(later_charges(sandbox).values()) == [1, 1, 1]


def test_a_pilot_that_was_redone_is_kept_by_its_revision(creator, engine, sandbox):
    pilot = confirm(creator, draft(creator), pilot=1)
    engine.finish()
    redo_rows(creator, pilot, [0], prompt=ON_MARBLE)
    confirm(creator, versions.update_draft(creator, versions.revise(creator, pilot.uuid).uuid, template=ON_MARBLE))
    engine.finish()

    charged = sorted(charge.prompt for charge in sandbox.charges())
    assert charged == ["mug on marble", "mug on sage linen", "platter on marble", "teapot on marble"]


def test_a_redo_is_one_take_however_often_it_was_run(first, creator, engine, sandbox):
    for _ in range(2):
        redo_rows(creator, first, [0], prompt=ON_MARBLE)
        engine.finish()
    for _ in range(2):
        version = confirm(creator, draft(creator, "Product\nmug\n", template=ON_MARBLE, takes=2))
    engine.finish()

    assert len(set(jobs_of(version))) == 2
    assert later_charges(sandbox) == {"mug on marble": 3}


def test_of_rows_that_were_redone_alike_each_keeps_its_own(first, creator):
    redone = redo_rows(creator, first, [0, 1], prompt="teapot on black linen")
    assert jobs_of(confirm(creator, draft(creator, SHEET.replace("ochre", "black"))))[:2] == redone


def test_a_version_that_asks_for_both_requests_pays_for_neither(first, creator, engine, sandbox):
    [redone] = redo_rows(creator, first, [0], prompt="mug on black linen")
    second = confirm(creator, draft(creator, SHEET + "00900,mug,black\n"))
    engine.finish()

    assert jobs_of(second)[::3] == [redone, redone]
    assert later_charges(sandbox) == {"mug on black linen": 1}


def test_a_redo_that_is_canceled_after_a_version_took_it_over_runs_with_the_rest(first, creator, engine, sandbox):
    redo_rows(creator, first, [0], prompt="mug on black linen")
    second = confirm(creator, draft(creator, BLACK_MUG))
    cancel_batch(creator, first.sheet.batch.uuid)
    confirm(creator, second)
    engine.finish()

    assert jobs_of(second)[0].status == "completed"
    assert later_charges(sandbox) == {"mug on black linen": 1}


def test_a_redo_that_overtakes_a_confirmation_is_not_paid_for_again(first, creator, engine, sandbox, monkeypatch):
    price_new = versions.items.price_new

    def overtake(planned):
        redo_rows(creator, first, [0], prompt="mug on black linen")
        return price_new(planned)

    monkeypatch.setattr(versions.items, "price_new", overtake)
    second = confirm(creator, draft(creator, BLACK_MUG))
    engine.finish()

    assert jobs_of(second)[0].status == "completed"
    assert later_charges(sandbox) == {"mug on black linen": 1}


def test_a_renamed_file_is_told_of_another_batchs_redo(first, creator):
    redo_rows(creator, first, [0], prompt="mug on black linen")
    renamed = draft(creator, BLACK_MUG, file="Spring (1).csv")
    assert versions.preview(creator, renamed.uuid).elsewhere == {first.sheet.batch: 3}
