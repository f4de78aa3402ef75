import pytest

from jobs.money import CENT


@pytest.mark.parametrize("model", ["aurora-2", "daydream-3"])
def test_a_job_is_charged_once_and_its_file_kept(make_job, engine, sandbox, model):
    job = make_job(model=model)

    engine.finish(job)

    [charge] = sandbox.charges()
    assert (job.status, job.sume_job_id, job.cost_micros) == ("completed", charge.id, charge.captured_cents * CENT)
    [output] = job.outputs
    assert output.file.size == output.size > 0
    assert output.thumbnail
