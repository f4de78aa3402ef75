from datetime import UTC, datetime

from jobs.models import Job
from sumeboard.accounts import rate_limit
from tests.api.conftest import Api

ORDER = {"model": "aurora-2", "input": {"prompt": "a kite"}}


def test_a_token_over_its_limit_is_told_when_to_come_back(api, creator, catalogue, time_machine, monkeypatch):
    monkeypatch.setattr(rate_limit, "REQUESTS_PER_MINUTE", 2)
    time_machine.move_to(datetime(2027, 3, 1, 9, 0, 48, tzinfo=UTC), tick=False)
    assert [api.get("/jobs").status_code for _ in range(2)] == [200, 200]

    refused = api.post("/jobs", ORDER, key="first")
    assert (refused.status_code, refused["Retry-After"], refused.json()["error"]["code"]) == (429, "12", "rate_limited")
    assert not Job.objects.exists()
    assert Api(creator).get("/jobs").status_code == 200

    time_machine.shift(12)
    assert api.post("/jobs", ORDER, key="first").status_code == 202


def test_a_minutes_allowance_makes_no_query(creator, clock, django_assert_num_queries):
    Api(creator)
    token = creator.user.tokens.get()
    with django_assert_num_queries(0):
        for _ in range(20_000):
            rate_limit.count_request(token)
