import io
from datetime import timedelta

import pytest

from jobs.actions.cancel import cancel
from jobs.actions.create import Consent, ConsentNeeded
from jobs.budgeting import OverBudget
from jobs.models import Batch, Budget, Job, Workspace
from sumeboard.accounts.models import Project, Role
from sumeboard.library.models import Preset
from sumeboard.sheets.actions import items, versions
from sumeboard.sheets.models import Cell, Item, Sheet, Version
from sumeboard.sheets.reading import read_file
from sumeboard.web.problems import Conflict, Forbidden, Invalid, NotFound
from tests.sheets.drafts import SHEET, confirm, draft

pytestmark = pytest.mark.usefixtures("catalogue")
CHEAP = {"options": {"resolution": "1K"}}


def prompts():
    return list(Job.objects.order_by("pk").values_list("prompt", flat=True))


def test_a_preview_shows_prompts_figures_and_price_and_makes_nothing(creator):
    preview = versions.preview(creator, draft(creator, ratios=["1:1", "4:5"], takes=2, **CHEAP).uuid)

    assert [row.prompt for row in preview.plan.rows][:2] == ["mug on sage linen", "teapot on ochre linen"]
    assert preview.plan.figures == "3 × 2 × 2 = 12 images"
    assert (preview.to_make, preview.total_micros, preview.faults) == (12, 360_000, [])
    assert not Job.objects.exists()
    assert not Batch.objects.exists()


def test_confirming_twice_makes_one_batch(creator, engine, sandbox):
    version = draft(creator, ratios=["1:1", "4:5"])
    for key in ("press", "press", "another tab"):
        confirmed = confirm(creator, version, key=key)
    engine.finish()

    assert len(sandbox.charges()) == 6
    assert (Batch.objects.get().name, confirmed.number, Sheet.objects.get().current) == ("Spring", 1, confirmed)
    cell = Cell.objects.get(row=1, column=1)
    assert (cell.row_name, cell.variant, cell.words["ratio"]) == ("00418", "4:5", "4:5")
    assert cell.item.job.input == {"prompt": "teapot on ochre linen", "resolution": "1K", "aspect_ratio": "4:5"}


@pytest.mark.parametrize("same_draft", [True, False])
def test_a_confirmation_overtaken_by_another_adds_nothing(creator, monkeypatch, same_draft):
    version, price_new = draft(creator), items.price_new

    def overtake(planned):
        monkeypatch.setattr(items, "price_new", price_new)
        confirm(creator, version if same_draft else draft(creator))
        return price_new(planned)

    monkeypatch.setattr(items, "price_new", overtake)
    confirm(creator, version)

    assert (Batch.objects.count(), Job.objects.count(), Version.objects.count()) == (1, 3, 1 if same_draft else 2)
    assert not Cell.objects.filter(item=None).exists()


def test_a_draft_changed_while_it_is_priced_is_not_run(creator, monkeypatch):
    version, price_new = draft(creator), items.price_new
    monkeypatch.setattr(
        items, "price_new", lambda jobs: versions.update_draft(creator, version.uuid, takes=2) and price_new(jobs)
    )

    with pytest.raises(Conflict, match="changed just now"):
        confirm(creator, version)
    assert not Job.objects.exists()


def test_a_new_version_remembers_the_recipe_and_charges_for_new_and_changed_rows(creator, engine, sandbox):
    confirm(creator, draft(creator, ratios=["1:1", "4:5"]))
    engine.finish()
    edited = b"colour;sku;product\nblack;00418;teapot\nsage;00417;mug\nwhite;00600;bowl\n"
    second = versions.start_draft(creator, None, read_file("spring.txt", io.BytesIO(edited)))

    preview = versions.preview(creator, second.uuid)
    assert [row.change for row in preview.comparison.rows] == ["changed", "unchanged", "new"]
    assert (preview.comparison.removed, preview.to_make) == (["00502"], 4)
    assert confirm(creator, second).number == 2
    engine.finish()
    assert len(sandbox.charges()) == 10


def test_a_row_corrected_before_it_was_sent_is_paid_for_once(creator, engine, sandbox):
    confirm(creator, draft(creator))
    second = draft(creator, SHEET.replace("ochre", "black"))
    assert versions.preview(creator, second.uuid).to_cancel == 1
    confirm(creator, second)
    engine.finish()

    charged = sorted(charge.prompt for charge in sandbox.charges())
    assert charged == ["mug on sage linen", "platter on slate linen", "teapot on black linen"]
    assert versions.preview(creator, draft(creator).uuid).to_make == 1


def test_a_version_that_is_refused_cancels_nothing(creator):
    confirm(creator, draft(creator))
    with pytest.raises(Conflict, match="which is over"):
        confirm(creator, draft(creator, template="{product}"), max_micros=1)
    assert Job.objects.unsent().count() == 3


def test_a_name_is_the_same_however_its_accents_are_written(creator):
    confirm(creator, draft(creator, file="Caf\u00e9.csv"))
    assert confirm(creator, draft(creator, file="Cafe\u0301.csv")).number == 2


def test_the_rest_of_a_pilot_is_refused_once_its_preset_has_changed(creator, project):
    preset = Preset.objects.create(project=project, user=creator.user, name="Linen", model_id="aurora-2", style="soft")
    version = confirm(creator, draft(creator, preset_id=preset.pk), pilot=1)
    Preset.objects.update(style="harsh")

    with pytest.raises(versions.HasFaults, match="preset has changed"):
        confirm(creator, version)
    assert Job.objects.count() == 1
    assert versions.reuse_current(creator, draft(creator).uuid).is_draft


def test_identical_rows_are_takes_and_reordering_costs_nothing(creator):
    first = draft(creator, SHEET + "00900,mug,sage\n")
    [group] = versions.preview(creator, first.uuid).comparison.identical
    assert [row.name for row in group] == ["00417", "00900"]
    confirm(creator, first)

    header, *rows = (SHEET + "00900,mug,sage").splitlines()
    confirm(creator, draft(creator, "\n".join([header, *reversed(rows)])))
    assert Job.objects.count() == 4


def test_a_renamed_file_is_told_what_another_batch_has_made(creator):
    batch = confirm(creator, draft(creator)).sheet.batch
    renamed = draft(creator, SHEET + "00600,bowl,white\n", file="Spring (1).csv")
    assert versions.preview(creator, renamed.uuid).elsewhere == {batch: 3}


def test_the_rest_follows_a_pilot_without_paying_for_it_again(creator, engine, sandbox):
    version = confirm(creator, draft(creator), pilot=1)
    assert [bool(cell.item) for cell in version.cells.all()] == [True, False, False]

    confirm(creator, version)
    engine.finish()
    assert len(sandbox.charges()) == 3
    assert all(cell.item for cell in version.cells.all())


def test_a_pilot_of_chosen_rows_can_be_revised(creator):
    version = draft(creator)
    last = versions.preview(creator, version.uuid).plan.rows[-1].row
    confirm(creator, version, pilot=[last.key])
    with pytest.raises(Conflict, match="has been run"):
        versions.update_draft(creator, version.uuid, template="{product}")

    revised = versions.update_draft(creator, versions.revise(creator, version.uuid).uuid, template="{product}")
    confirm(creator, revised)
    assert prompts() == ["platter on slate linen", "mug", "teapot", "platter"]
    with pytest.raises(Conflict, match="newer version"):
        confirm(creator, version)


def test_a_key_used_for_the_pilot_is_refused_for_the_rest(creator):
    version = confirm(creator, draft(creator), pilot=1, key="press")
    with pytest.raises(Conflict, match="different request"):
        confirm(creator, version, key="press")


def test_fixes_and_skips_clear_faults_and_follow_their_rows_into_the_next_version(creator):
    text = SHEET + "00600,bowl,\nTo follow,,\n"
    version = draft(creator, text)
    with pytest.raises(versions.HasFaults, match=r"Cell C5 \(Colour\): It is empty"):
        confirm(creator, version)
    bowl, *_, note = versions.preview(creator, version.uuid).faults
    versions.update_draft(creator, version.uuid, fixes={bowl.row.key: {bowl.column: "white"}})
    assert versions.skip_faulty_rows(creator, version.uuid).recipe["skipped"] == [note.row.key]
    confirm(creator, version)
    assert prompts()[3:] == ["bowl on white linen"]

    again = versions.preview(creator, draft(creator, f"Spring range\n\n{text}").uuid)
    assert (again.faults, again.to_make) == ([], 0)


@pytest.mark.parametrize(
    ("budget", "payment", "refusal"),
    [
        (80_000, {}, OverBudget),
        (None, {"max_micros": 89_999}, Conflict),
        (None, {"consent": Consent.NOT_ASKED}, ConsentNeeded),
    ],
)
def test_a_refusal_leaves_only_the_draft(creator, project, settings, budget, payment, refusal):
    settings.CONFIRM_ABOVE_USD = 0
    if budget:
        Budget.objects.create(project=project, micros=budget, period="month")
    version = draft(creator, **CHEAP)
    assert versions.preview(creator, version.uuid).over_budget == bool(budget)

    with pytest.raises(refusal):
        confirm(creator, version, **payment)
    assert [model.objects.count() for model in (Job, Batch, Sheet, Item, Cell)] == [0] * 5
    assert Version.objects.get().is_draft


def test_managers_see_the_balance_less_unsent_work(creator, manager, make_job):
    Workspace.row().update(balance_micros=100_000)
    make_job(resolution="1K")
    version = draft(creator, **CHEAP)

    preview = versions.preview(manager, version.uuid)
    assert (preview.free_balance_micros, preview.over_balance) == (70_000, True)
    assert versions.preview(creator, version.uuid).free_balance_micros is None


def test_what_was_canceled_for_free_runs_with_the_next_version_but_not_with_a_repeated_press(creator):
    version = confirm(creator, draft(creator), key="press")
    cancel(creator, Job.objects.get(prompt__startswith="mug").uuid)

    confirm(creator, version, key="press")
    assert Job.objects.count() == 3
    confirm(creator, draft(creator))
    assert prompts()[3:] == ["mug on sage linen"]


def test_a_canceled_redo_does_not_make_a_paid_row_new(creator, engine):
    version = confirm(creator, draft(creator))
    engine.finish()
    job = versions.rehearse(creator, version)[1].rows[0].jobs[0]
    [redo] = items.remake(creator, version.sheet.batch, [(job.item, *items.price([job.order]))], items.Payment("redo"))
    cancel(creator, redo.uuid)

    assert versions.preview(creator, draft(creator).uuid).to_make == 0


def test_only_the_projects_creators_work_on_a_draft(creator, member):
    version = draft(creator)
    outsider = member("outsider", project=Project.objects.create(name="Other"))
    for actor, refusal in ((outsider, NotFound), (member("viewer", Role.VIEWER), Forbidden)):
        for action in (versions.preview, versions.update_draft, versions.revise, versions.discard_draft):
            with pytest.raises(refusal):
                action(actor, version.uuid)
        with pytest.raises(refusal):
            confirm(actor, version)


@pytest.mark.parametrize(
    "change",
    [
        {"takes": 0},
        {"template": "a\x00"},
        {"name": " "},
        {"photos": {"a.jpg": "x"}},
        {"options": {"seed": float("nan")}},
    ],
)
def test_a_bad_change_is_refused_by_name(creator, change):
    with pytest.raises(Invalid) as refusal:
        versions.update_draft(creator, draft(creator).uuid, **change)
    assert refusal.value.fields.keys() == change.keys()


def test_old_drafts_are_tidied_and_versions_that_ran_are_kept(creator, clock):
    ran, _ = confirm(creator, draft(creator)), draft(creator)
    clock.shift(versions.KEEP_DRAFTS + timedelta(hours=1))
    fresh = draft(creator)
    assert set(Version.objects.all()) == {ran, fresh}
