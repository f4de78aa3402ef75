from types import SimpleNamespace

import ifaddr
import pytest

from sumeboard.ops import addresses
from sumeboard.ops.management.commands.up import Command


def bound_to(host):
    return SimpleNamespace(getsockname=lambda: (host, 8000))


@pytest.fixture(autouse=True)
def adapters(monkeypatch):
    ips = [ifaddr.IP(ip, 24, "lan") for ip in ("127.0.0.1", "169.254.3.4", "192.168.1.20", ("fe80::1", 0, 2))]
    monkeypatch.setattr(ifaddr, "get_adapters", lambda: [ifaddr.Adapter("lan", "lan", ips)])


@pytest.mark.parametrize(
    ("host", "reachable"), [("127.0.0.1", []), ("0.0.0.0", ["192.168.1.20"]), ("fd00::7", ["[fd00::7]"])]
)
def test_colleagues_are_given_only_addresses_that_they_can_reach(host, reachable):
    assert addresses.network_hosts(bound_to(host)) == reachable


@pytest.mark.django_db
def test_the_printed_address_is_an_allowed_host(settings, client):
    settings.ALLOWED_HOSTS = []

    Command().allow_hosts("0.0.0.0", bound_to("0.0.0.0"))

    assert "Colleagues can open http://192.168.1.20:8000" in Command().describe_site(bound_to("0.0.0.0"))
    assert client.get("/api/v1/openapi.json", headers={"Host": "192.168.1.20:8000"}).status_code == 200
    assert client.get("/api/v1/openapi.json", headers={"Host": "elsewhere.example.com"}).status_code == 400
