import hashlib
import io

import httpx
import pytest

from jobs.sume import media
from jobs.sume.media import Download, MediaHost, TransferFailed

PUBLIC = "93.184.216.34"
LINK = "https://media.example/file.png"


@pytest.fixture
def names(monkeypatch):
    """The only resolver there is in these tests."""
    names = {"media.example": [PUBLIC], "cdn.example": [PUBLIC], "intranet.example": ["10.0.0.5"]}
    monkeypatch.setattr(media, "addresses_of", names.__getitem__)
    return names


@pytest.fixture
def asked():
    return []


@pytest.fixture
def fetch(names, asked):
    def fetch(link, *answers, sume="https://api.example"):
        def answer(request):
            asked.append(str(request.url))
            return answers[len(asked) - 1]

        host = MediaHost(sume, httpx.Client(transport=httpx.MockTransport(answer)))
        return host.download(link, io.BytesIO())

    return fetch


def picture():
    return httpx.Response(200, content=b"pixels", headers={"content-type": "Image/PNG; x=1"})


def redirect(to):
    return httpx.Response(302, headers={"location": to})


def test_a_download_follows_redirects_and_is_measured(fetch, asked):
    download = fetch(LINK, redirect("https://cdn.example/a"), redirect("/b"), picture())
    assert download == Download(6, hashlib.sha256(b"pixels").hexdigest(), "image/png")
    assert asked == [LINK, "https://cdn.example/a", "https://cdn.example/b"]


@pytest.mark.parametrize(
    "address",
    [
        *["127.0.0.1", "10.0.0.5", "192.168.1.1", "169.254.1.1", "100.64.0.1", "0.0.0.0", "224.0.0.1"],
        *["::1", "fd00::1", "fe80::1", "fec0::1", "::ffff:10.0.0.5", "::10.0.0.5", "64:ff9b::a00:5", "2002:a00:5::"],
    ],
)
def test_a_name_with_any_private_address_is_not_asked(fetch, names, asked, address):
    names["media.example"] = [PUBLIC, address]
    with pytest.raises(TransferFailed, match="private"):
        fetch(LINK)
    assert asked == []


@pytest.mark.parametrize("address", ["2606:2800:220:1::1", f"64:ff9b::{PUBLIC}"])
def test_an_ipv6_only_network_can_download(fetch, names, address):
    names["media.example"] = [address]
    assert fetch(LINK, picture()).size == 6


def test_the_name_that_is_checked_is_the_name_that_is_asked(fetch, names):
    names["xn--strae-oqa.example"] = ["10.0.0.5"]
    with pytest.raises(TransferFailed, match="private"):
        fetch("https://straße.example/file.png")


@pytest.mark.parametrize(
    "link", ["http://cdn.example/a", "ftp://cdn.example/a", "https://me:pw@cdn.example/a", "https://intranet.example/a"]
)
def test_a_forbidden_link_is_refused_directly_and_after_a_redirect(fetch, asked, link):
    for first in (link, LINK):
        with pytest.raises(TransferFailed):
            fetch(first, redirect(link))
    assert asked == [LINK]


def test_plain_http_goes_only_to_the_configured_local_sume(fetch, asked):
    sume = "http://127.0.0.1:8765"
    assert fetch(f"{sume}/a", picture(), sume=sume).size == 6
    with pytest.raises(TransferFailed, match="HTTPS"):
        fetch("http://127.0.0.1:8766/a", sume=sume)
    assert asked == [f"{sume}/a"]


@pytest.mark.parametrize(
    ("answers", "reason"),
    [
        ([redirect("/again") for _ in range(6)], "too often"),
        ([httpx.Response(404)], "HTTP 404"),
        ([httpx.Response(206, content=b"pix")], "HTTP 206"),
        ([httpx.Response(200, content=iter([b"x" * 60] * 2))], "over the limit"),
        ([httpx.Response(200, content=iter([b"x"]), headers={"content-length": "101"})], "over the limit"),
    ],
)
def test_what_is_not_a_whole_file_within_the_limit_fails(fetch, monkeypatch, answers, reason):
    monkeypatch.setattr(media, "MAX_BYTES", 100)
    with pytest.raises(TransferFailed, match=reason):
        fetch(LINK, *answers)
