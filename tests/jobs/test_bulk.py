from uuid import uuid4

from jobs.bulk import insert_rows
from jobs.models import Job


def test_a_row_is_stored_just_as_django_stores_it(make_job):
    example = make_job()
    prompts = ["100% “wool”'); --", "%s"]
    own = [{"uuid": uuid4(), "prompt": prompt, "input": {"prompt": prompt}, "quote_micros": None} for prompt in prompts]
    insert_rows(example, own)

    first, *copies = Job.objects.order_by("pk").values()
    assert copies == [first | row | {"id": copy["id"]} for row, copy in zip(own, copies, strict=True)]
