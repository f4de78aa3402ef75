"""What stands before the tools: tokens, hosts, limits and signed links."""

import asyncio
import json
import subprocess
import sys

import httpx
import pytest
from mcp import MCPError

from sumeboard.accounts import rate_limit
from sumeboard.accounts.actions.tokens import revoke_token
from sumeboard.accounts.models import Membership
from sumeboard.agents import links
from sumeboard.asgi import application

PING = {"jsonrpc": "2.0", "id": 1, "method": "ping"}


def ask(method, url, **options):
    site = httpx.AsyncClient(transport=httpx.ASGITransport(application), base_url="http://testserver")
    return asyncio.run(site.request(method, url, **options))


def post(secret, headers=None, **body):
    headers = {"Authorization": f"Bearer {secret}", "Content-Type": "application/json", **(headers or {})}
    return ask("POST", "/mcp", headers=headers, **(body or {"json": PING}))


def test_only_a_working_token_gets_in(agent, creator, client):
    assert post(agent.secret).json()["result"] == {}
    revoke_token(creator, agent.token)
    client.force_login(creator.user)
    for response in (ask("POST", "/mcp", json=PING), post("smb_wrong"), post(agent.secret), client.post("/mcp")):
        assert (response.status_code, response.headers["WWW-Authenticate"]) == (401, "Bearer")


def test_the_sites_own_hosts_and_origin_are_served(agent, settings):
    settings.ALLOWED_HOSTS = ["testserver", "board.example.com"]
    assert post(agent.secret, {"Host": "board.example.com", "Origin": "http://board.example.com"}).status_code == 200
    assert post(agent.secret, {"Host": "other.example.com"}).status_code == 400
    assert post(agent.secret, {"Origin": "http://other.example.com"}).status_code == 403


def test_a_body_that_is_broken_or_too_large_is_refused(agent):
    assert [post(agent.secret, content=body).status_code for body in (b"{", b" " * 5_000_000)] == [400, 413]


def test_the_rate_limit_is_shared_with_the_api(connect, clock, monkeypatch):
    agent = connect()
    clock.shift(60)
    monkeypatch.setattr(rate_limit, "REQUESTS_PER_MINUTE", 2)
    assert ask("GET", "/api/v1/models", headers={"Authorization": f"Bearer {agent.secret}"}).status_code == 200
    assert post(agent.secret).status_code == 200
    refused = post(agent.secret)
    assert (refused.status_code, refused.json()["error"]["code"]) == (429, "rate_limited")
    assert 1 <= int(refused.headers["Retry-After"]) <= 60


def test_a_wait_is_let_go_when_its_caller_disconnects(agent, make_job, client):
    call = PING | {"method": "tools/call", "params": {"name": "jobs_wait", "arguments": {"job_id": str(make_job())}}}
    exchange = client.post("/mcp", headers={"Authorization": f"Bearer {agent.secret}"}).response
    messages, sent = [{"type": "http.request", "body": json.dumps(call).encode()}], []

    async def receive():
        return messages.pop() if messages else {"type": "http.disconnect"}

    async def send(message):
        sent.append(message.get("body", b""))

    headers = [(b"content-type", b"application/json"), (b"accept", b"application/json")]
    asyncio.run(exchange({"type": "http", "method": "POST", "path": "/mcp", "headers": headers}, receive, send))
    assert b"wait_canceled" in b"".join(sent)


def test_a_client_that_asks_to_subscribe_is_refused_and_holds_nobody_up(agent):
    async def subscribe():
        async with agent.client.listen(tools_list_changed=True):
            pass

    with pytest.raises(MCPError):
        agent.portal.call(subscribe)
    assert agent.call("jobs_search")["jobs"] == []


@pytest.mark.parametrize("end", ["time", "revoked", "left", "altered"])
def test_a_file_link_needs_no_token_until_it_ends(agent, creator, engine, clock, end):
    job = agent.generate("a kite")
    engine.finish()
    [file] = agent.call("jobs_result", job_id=job)["files"]
    url = file["url"]
    assert ask("GET", url, headers={"Range": "bytes=1-3"}).content == b"PNG"
    if end == "time":
        clock.shift(links.LIFETIME.total_seconds() + 1)
    elif end == "revoked":
        revoke_token(creator, agent.token)
    elif end == "left":
        Membership.objects.all().delete()
    else:
        url = url.replace(f"-{agent.token.pk}.", f"-0{agent.token.pk}.")
    assert ask("GET", url).status_code == 404


def test_the_site_starts_without_loading_the_sdk():
    program = "import sys, sumeboard.asgi, sumeboard.urls; sys.exit('mcp' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", program], check=False).returncode == 0
