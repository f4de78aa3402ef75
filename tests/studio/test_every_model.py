"""Whatever the catalogue lists has a form that sends what it shows, and nothing else."""

import pytest

from jobs import upstream
from jobs.inputs import flatten
from jobs.models import CatalogueModel, Job
from jobs.sume.catalog import describe
from sumeboard.sandbox.models import MODELS
from sumeboard.studio.composer.options import takes_prompt
from tests.jobs.sume import rows
from tests.studio.pages import as_posted, filled


@pytest.fixture(autouse=True)
def no_wait_for_uploads(monkeypatch):
    monkeypatch.setattr(upstream, "PATIENCE_SECONDS", 0.1)


def generate_with(client, spec, upload):
    """Fills in what the model needs, is refused with each part left out or wrong, and returns the job."""
    needed = [field for field in spec.fields if field.name != "prompt" and field.default is None]
    needed = [field for field in needed if field.required or field.name in spec.sources[:1]]
    chosen = {
        f"input.{field.name}": upload(field.media).handle if field.media else str(field.minimum or "ko")
        for field in needed
    }
    form = as_posted(client.post("/compose/", filled(client, model=spec.id) | chosen)) | {"agreed": "unknown"}

    faults = [{name: ""} for name in chosen]
    faults += [{f"input.{field.name}": "999999"} for field in spec.fields if field.options or field.maximum][:2]
    for fault in faults + ([{"prompt": ""}] if takes_prompt(spec) else []):
        assert "errorlist" in client.post("/", form | fault).text, fault
    assert not Job.objects.filter(model=spec.id).exists()

    assert client.post("/", form).status_code == 302
    job = Job.objects.get(model=spec.id)
    shown = {name.removeprefix("input."): value for name, value in form.items() if name.startswith("input.") and value}
    sent = {name: str(value[0] if isinstance(value, list) else value) for name, value in flatten(job.input).items()}
    assert sent == shown | ({"prompt": "a paper boat"} if takes_prompt(spec) else {})
    assert shown.keys() >= {field.name for field in spec.fields if field.default is not None}
    return job


@pytest.mark.parametrize("model_id", MODELS)
def test_every_model_of_the_sandbox(designer, upload, engine, sandbox, model_id):
    spec = CatalogueModel.objects.get(pk=model_id).spec
    if not spec.router:
        assert f'value="{model_id}"' not in designer.get("/").text
        return

    job = generate_with(designer, spec, upload)
    engine.finish(job)

    assert (job.status, len(sandbox.charges())) == ("completed", 1)


@pytest.mark.parametrize("row", rows.ALL, ids=lambda row: row["id"])
def test_every_shape_of_row(designer, upload, row):
    spec = describe(row)
    CatalogueModel(id=spec.id, name=spec.name, router=spec.router, row=row).save()

    assert generate_with(designer, spec, upload).kind == spec.router
