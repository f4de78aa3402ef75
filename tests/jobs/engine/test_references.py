import json
import uuid

import pytest

from jobs import references, upstream
from jobs.actions.create import create_jobs
from jobs.actions.quote import Order, quote
from jobs.models import Asset, Job
from sumeboard.accounts.models import Membership, Project
from sumeboard.web.problems import Invalid


@pytest.fixture
def still(make_job, engine):
    job = make_job("a still")
    engine.finish(job)
    return job.outputs[0]


def edit(*handles):
    return Order("aurora-2", {"prompt": "make it blue", "image_urls": list(handles)})


def create(actor, order, **options):
    return create_jobs(actor, [order], key=uuid.uuid4().hex, **options).jobs.get()


def test_sume_is_given_our_own_copy_and_not_its_old_link(still, creator, engine, sandbox):
    job = create(creator, edit(still.handle))
    engine.finish(job)

    [link] = json.loads(sandbox.charges()[-1].body)["image_urls"]
    assert job.status == "completed"
    assert link != still.source_url
    assert upstream.http().get(link).content == still.file.read()
    assert job.input["image_urls"] == [still.handle]
    assert [reference.asset for reference in job.references.all()] == [still]


def test_a_file_is_uploaded_once_until_its_link_is_old(still, creator, engine, sandbox, clock):
    engine.finish(create(creator, edit(still.handle)), create(creator, edit(still.handle)))
    assert sandbox.calls["upload"] == 1

    clock.shift(references.LINK_LIFE)
    engine.finish(create(creator, edit(still.handle)))
    assert (sandbox.calls["upload"], len(sandbox.charges())) == (2, 4)


def test_a_failing_upload_delays_only_its_own_job(still, creator, make_job, engine, sandbox):
    sandbox.inject("upload_bytes", "drop", times=4)
    needing, other = create(creator, edit(still.handle)), make_job("unrelated")
    engine.run(5)
    needing.refresh_from_db()
    assert (needing.status, needing.delay_code) == ("waiting", "upload_failing")
    assert [charge.prompt for charge in sandbox.charges()] == ["a still", other.prompt]

    engine.run(15)
    engine.finish(needing)
    assert needing.status == "completed"


def test_a_refused_upload_fails_the_job_at_no_cost(still, creator, engine, sandbox):
    sandbox.inject("upload", "asset_too_large")
    job = create(creator, edit(still.handle))
    engine.finish(job)
    assert (job.status, job.cost_micros, len(sandbox.charges())) == ("failed", 0, 1)
    assert "reference" in job.error_message


def test_an_image_is_priced_before_it_is_uploaded(still, creator, sandbox):
    [priced] = quote(creator, [edit(still.handle)])
    assert priced.micros
    assert sandbox.calls["upload"] == 0


@pytest.mark.parametrize(
    ("change", "fault"),
    [
        ({"content_type": "video/mp4"}, "not an image"),
        ({"content_type": "image/svg+xml"}, "PNG, JPEG or WebP"),
        ({"size": 30_000_001}, "30 MB"),
        ({"trashed_at": "2027-01-01T00:00Z"}, "trash"),
    ],
)
def test_an_unfit_file_is_refused_before_any_charge(still, creator, change, fault):
    Asset.objects.filter(pk=still.pk).update(**change)
    with pytest.raises(Invalid) as refusal:
        create(creator, edit(still.handle))
    assert fault in refusal.value.fields["image_urls"]
    assert Job.objects.count() == 1


def test_a_file_stays_in_its_project(still, creator, member):
    elsewhere = Project.objects.create(name="Elsewhere")
    with pytest.raises(Invalid, match="no such file"):
        create(member("outsider", project=elsewhere), edit(still.handle))

    Membership.objects.create(user=creator.user, project=elsewhere)
    with pytest.raises(Invalid, match="another project"):
        create(creator, edit(still.handle), project_id=elsewhere.pk)
