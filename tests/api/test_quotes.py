from decimal import Decimal

from django.db.models import Sum

from jobs.models import Job
from sumeboard.accounts.models import Role
from tests.api.conftest import Api

ORDER = {"model": "aurora-2", "input": {"prompt": "two kites", "num_images": 2}}


def test_a_quote_is_free_and_is_what_the_job_is_quoted(api, catalogue):
    price = api.post("/quotes", ORDER).json()["quote_usd"]
    assert not Job.objects.exists()

    assert api.post("/jobs", ORDER | {"max_usd": price}).json()["quote_usd"] == price


def test_an_unknown_price_is_null(api, catalogue, sandbox):
    sandbox.inject("estimate", "html", times=10)

    assert api.post("/quotes", ORDER).json() == {"model": "aurora-2", "quote_usd": None}


def test_bad_input_and_viewers_are_refused(api, catalogue, member):
    refusal = api.post("/quotes", {"model": "retouch-1", "input": {"prompt": "warmer"}})

    assert (refusal.status_code, list(refusal.json()["error"]["fields"])) == (422, ["image_urls"])
    assert Api(member("client", Role.VIEWER)).post("/quotes", ORDER).status_code == 403


def test_a_batch_is_priced_whole_and_its_faults_numbered(api, catalogue):
    total = api.post("/quotes/batch", {"jobs": [ORDER, ORDER]}).json()["total_usd"]
    faulty = api.post("/quotes/batch", {"jobs": [ORDER, ORDER | {"input": {}}]}).json()

    assert list(faulty["error"]["fields"]) == ["jobs.1.prompt"]
    assert api.post("/batches", {"jobs": [ORDER, ORDER], "max_usd": total}).status_code == 202
    assert Job.objects.aggregate(total=Sum("reserved_micros"))["total"] == Decimal(total) * 1_000_000
