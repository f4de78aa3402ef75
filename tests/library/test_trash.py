import pytest
from django.core.files.storage import FileSystemStorage, default_storage
from django.utils import timezone

from jobs.actions.recheck import recheck
from jobs.models import Asset, Job, Reference, Upload
from sumeboard.accounts.models import AuditEntry
from sumeboard.library.actions.trash import empty_trash, restore, trash
from sumeboard.web.problems import Forbidden, NotFound, Unavailable
from tests.library.items import found, ids, result


@pytest.fixture
def finished(make_job, engine):
    def finish(**order):
        job = make_job(**order)
        engine.finish(job)
        return job

    return finish


@pytest.fixture
def empty(manager, project):
    return lambda actor=manager, as_of=None: empty_trash(actor, project.pk, as_of=as_of or timezone.now())


def files_of(*assets):
    return {file.name for asset in assets for file in (asset.file, asset.thumbnail) if file}


def stored(names):
    return {name for name in names if default_storage.exists(name)}


def test_restores_what_was_trashed(finished, creator):
    [item] = finished().outputs

    assert (trash(creator, ids(item)), trash(creator, ids(item))) == (1, 0)
    assert (found(creator), found(creator, "status=trashed&q=boat")) == ([], [item])
    assert restore(creator, ids(item)) == 1
    assert (found(creator), found(creator, "status=trashed")) == ([item], [])


def test_emptying_removes_files_and_links_but_no_cost_or_history(finished, creator, empty, client):
    job, bystander = finished(model="daydream-3"), finished()
    [clip], names = job.outputs, files_of(*job.assets.all())
    Upload.objects.create(asset=clip, url="https://media.example/clip")
    events = job.events.count()
    trash(creator, ids(clip))
    assert len(stored(names)) == 3

    assert empty() == (1, 0)

    assert (job.events.count(), Job.objects.get(pk=job.pk).cost_micros) == (events, job.cost_micros)
    recheck(creator, job.uuid)
    assert not stored(names)
    assert list(job.assets.values_list("file", "thumbnail", "source_url")) == [("", "", "")] * 2
    assert not Upload.objects.exists()
    assert len(stored(files_of(*bystander.outputs))) == 2
    assert AuditEntry.objects.filter(what="Emptied 1 item from the trash of General").exists()
    client.force_login(creator.user)
    assert client.get(f"/files/{clip.uuid}/").status_code == 404
    with pytest.raises(NotFound):
        restore(creator, ids(clip))


def test_a_poster_stays_while_another_clip_shows_it(finished, creator, empty):
    job = finished(model="daydream-3")
    [clip], poster = job.outputs, job.assets.get(role=Asset.Role.POSTER)
    result(job, content_type="video/webm", thumbnail=clip.thumbnail.name)
    trash(creator, ids(clip))

    empty()

    assert stored(files_of(clip, poster)) == files_of(poster)


def test_keeps_a_file_until_the_job_that_was_given_it_ends(finished, make_job, engine, creator, empty):
    [item] = finished().outputs
    Reference.objects.create(job=make_job(), asset=item)
    trash(creator, ids(item))

    assert empty() == (0, 1)
    assert stored(files_of(item)) == files_of(item)
    engine.finish()
    assert empty() == (1, 0)


def test_only_a_manager_empties_and_only_what_they_were_asked_about(finished, creator, empty, clock):
    [item] = finished().outputs
    asked_at = timezone.now()
    clock.shift(1)
    trash(creator, ids(item))

    with pytest.raises(Forbidden):
        empty(creator)
    assert empty(as_of=asked_at) == (0, 0)
    assert found(creator, "status=trashed") == [item]


def test_the_next_emptying_finishes_one_that_was_cut_short(finished, creator, empty, monkeypatch):
    [item] = finished().outputs
    trash(creator, ids(item))

    def fail(storage, name):
        raise OSError("The disk is read-only.")

    with monkeypatch.context() as broken:
        broken.setattr(FileSystemStorage, "delete", fail)
        with pytest.raises(Unavailable, match="Empty the trash again"):
            empty()
    empty()

    assert not stored(files_of(item))
