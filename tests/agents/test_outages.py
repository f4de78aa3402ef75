from django.db import OperationalError

from sumeboard.agents.tools import generating
from tests.agents.agent import scene


def test_an_agent_is_told_to_try_a_locked_database_again(agent, monkeypatch):
    def locked(*args, **kwargs):
        raise OperationalError("database is locked")

    monkeypatch.setattr(generating, "create_jobs", locked)
    error = agent.refusal("generate", **scene("a kite"), idempotency_key="kite")
    assert (error["code"], error["http_status"], error["retryable"]) == ("database_unavailable", 503, True)
