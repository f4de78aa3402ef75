from jobs.actions.cancel import cancel
from sumeboard.accounts.models import Project
from sumeboard.sheets.progress import progress_of
from sumeboard.spend.actions.moves import move_jobs
from tests.sheets.drafts import SHEET, confirm, draft


def counted(batches, version=None):
    found = progress_of(batches, version)
    return [(dict(found[batch.pk].counts), found[batch.pk].not_run) for batch in batches]


def test_each_batch_and_version_counts_its_own_cells(creator, administrator, engine, sandbox, project):
    sandbox.switches.small_media, sandbox.switches.render_seconds = True, 1
    first = confirm(creator, draft(creator, f"{SHEET}00503,#fail jug,red\n"))
    engine.finish()
    second = confirm(creator, draft(creator, f"{SHEET}00504,bowl,blue\n00505,vase,white\n"))
    pilot = confirm(creator, draft(creator, file="Autumn.csv", template="{product} on slate"), pilot=1)
    batches = [second.sheet.batch, pilot.sheet.batch]
    mug, *_, vase = batches[0].jobs.order_by("pk")
    cancel(creator, vase.uuid)
    everything = [({"completed": 3, "waiting": 1, "canceled": 1}, 0), ({"waiting": 1}, 2)]

    assert counted(batches) == everything
    assert counted(batches[:1], first) == [({"completed": 3, "failed": 1}, 0)]

    move_jobs(administrator, [mug.uuid, vase.uuid], Project.objects.create(name="Other").pk, "Wrong client")
    assert counted(batches) == [({"completed": 2, "waiting": 1}, 0), ({"waiting": 1}, 2)]

    move_jobs(administrator, [mug.uuid, vase.uuid], project.pk, "It was right")
    assert counted(batches) == everything
