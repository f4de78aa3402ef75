import logging
import runpy
from importlib.util import find_spec

import pytest
from django.core.exceptions import ImproperlyConfigured
from django.test import RequestFactory
from django.urls import resolve

from sumeboard.environment import NAMES
from sumeboard.logs import DiscreetFormatter
from tests.ops.helpers import refusal
from tests.site import Site

KEY = "sume_live_hunter2"


@pytest.fixture
def load(tmp_path, monkeypatch):
    """The settings that a `.env` and some variables come to."""
    monkeypatch.chdir(tmp_path)
    for name in (*NAMES, "SUMEBOARD_ENV_FILE"):
        monkeypatch.delenv(name, raising=False)

    def load(dotenv="", **variables):
        (tmp_path / ".env").write_text(dotenv)
        for name, value in variables.items():
            monkeypatch.setenv(name, value)
        return runpy.run_path(find_spec("sumeboard.settings").origin)

    return load


def test_without_a_key_every_command_finds_the_same_local_sandbox(load, tmp_path):
    first, second = load(SUME_API_BASE_URL="https://api.example.com"), load()

    assert first["SUME_SANDBOX"]
    assert first["SUME_API_BASE_URL"].startswith("http://127.0.0.1:")
    assert first["DATA_DIR"] == tmp_path / "sumeboard-data/sandbox"
    assert (first["SUME_API_BASE_URL"], first["SECRET_KEY"]) == (second["SUME_API_BASE_URL"], second["SECRET_KEY"])


@pytest.mark.parametrize(
    "line", ["SUME_API_KEY={}", "export SUME_API_KEY = '{}'", '\ufeffSUME_API_KEY="{}" # ours\r\n', "SUME_API_KEY={} #"]
)
def test_a_key_in_dotenv_goes_live(load, line):
    settings = load(line.format(KEY))

    assert (settings["SUME_API_KEY"], settings["SUME_API_BASE_URL"]) == (KEY, "https://api.sume.com")
    assert settings["DATA_DIR"].name == "live"


def test_an_empty_variable_overrides_dotenv(load):
    assert load("SUME_API_KEY= # none yet")["SUME_SANDBOX"]
    assert load(f"SUME_API_KEY={KEY}", SUME_API_KEY="")["SUME_SANDBOX"]


@pytest.mark.parametrize("suffix", ["", "/", "/v1", "/v1/"])
def test_the_base_url_is_normalised(load, suffix):
    settings = load(SUME_API_KEY=KEY, SUME_API_BASE_URL=f"http://localhost:9000{suffix}")

    assert settings["SUME_API_BASE_URL"] == "http://localhost:9000"


@pytest.mark.parametrize(
    ("public_url", "secret", "webhook_url"),
    [
        ("https://Board.example.com:443/", "whsec_1", "https://board.example.com/webhooks/sume"),
        ("https://board.example.com", "", ""),
        ("http://board.example.com:8000", "whsec_1", ""),
    ],
)
def test_webhooks_need_https_and_a_secret(load, public_url, secret, webhook_url):
    settings = load(SUMEBOARD_PUBLIC_URL=public_url, SUME_WEBHOOK_SECRET=secret)

    assert settings["SUME_WEBHOOK_URL"] == webhook_url
    assert "board.example.com" in settings["ALLOWED_HOSTS"]
    assert settings["SESSION_COOKIE_SECURE"] == public_url.startswith("https")


@pytest.mark.parametrize(
    ("line", "named"),
    [
        (KEY, "Line 2"),
        (f'SUME_API_KEY="{KEY}', "Line 2"),
        (f"SUME_APIKEY={KEY}", "Did you mean SUME_API_KEY?"),
        (f"SUME_API_KEY=Bearer {KEY}", "SUME_API_KEY"),
        ("SUME_API_BASE_URL=http://api.example.com", "https://"),
        ("SUME_API_BASE_URL=https://me:hunter2@api.example.com", "SUME_API_BASE_URL"),
        ("SUMEBOARD_PUBLIC_URL=board.example.com", "SUMEBOARD_PUBLIC_URL"),
        ("SUMEBOARD_PUBLIC_URL=https://example.com:99999", "SUMEBOARD_PUBLIC_URL"),
        ("SUMEBOARD_PUBLIC_URL=https://example.com/board", "path"),
        ("SUMEBOARD_SECRET_KEY=hunter2", "SUMEBOARD_SECRET_KEY"),
        ("SUMEBOARD_TIME_ZONE=Mars/Olympus", "SUMEBOARD_TIME_ZONE"),
        ("SUMEBOARD_CONFIRM_ABOVE_USD=-5", "SUMEBOARD_CONFIRM_ABOVE_USD"),
        ("SUMEBOARD_TRUSTED_PROXIES=*", "SUMEBOARD_TRUSTED_PROXIES"),
        ("SUMEBOARD_EMAIL_URL=smtp+tls://me:hunter2@mail:port", "SUMEBOARD_EMAIL_URL"),
        ("SUMEBOARD_EMAIL_URL=smtp://me:hunter2@mail", "unencrypted"),
        ("SUMEBOARD_EMAIL_URL=smtp+tls://me:hunter2@mail", "SUMEBOARD_EMAIL_FROM"),
        ("SUMEBOARD_EMAIL_URL=smtp://mail\nSUMEBOARD_EMAIL_FROM=board@example.com", "SUMEBOARD_PUBLIC_URL"),
        ("SUMEBOARD_OIDC_CLIENT_SECRET=hunter2", "SUMEBOARD_OIDC_ISSUER and SUMEBOARD_OIDC_CLIENT_ID"),
        ("SUMEBOARD_DATA_DIR=.env", "SUMEBOARD_DATA_DIR"),
        ("SUMEBOARD_STORAGE_URL=s3://s3.example.com/board", "SUMEBOARD_STORAGE_URL"),
        ("SUMEBOARD_STORAGE_URL=s3://me:hunter2@s3.example.com", "SUMEBOARD_STORAGE_URL"),
        ("SUMEBOARD_STORAGE_URL=s3://me:hunter2@s3.example.com:99999/board", "SUMEBOARD_STORAGE_URL"),
        ("SUMEBOARD_STORAGE_URL=s3://me:hunter2@s3.example.com/board/../other", "SUMEBOARD_STORAGE_URL"),
        ("SUMEBOARD_STORAGE_URL=s3://me:hunter2@s3.example.com/board?acl=public-read", "SUMEBOARD_STORAGE_URL"),
        ("DATABASE_URL=mysql://me:hunter2@db/board", "DATABASE_URL"),
        ("DATABASE_URL=postgres://me:hunter2@db:port/board", "DATABASE_URL"),
        ("DATABASE_URL=postgres://me:hunter2@db", "DATABASE_URL"),
    ],
)
def test_a_bad_setting_is_named_and_not_repeated(load, line, named):
    with pytest.raises(ImproperlyConfigured) as refused:
        load(f"SUME_API_KEY={KEY}\n{line}")

    assert named in str(refused.value)
    assert "hunter2" not in str(refused.value)


def test_e_mail_is_off_until_it_has_a_server(load):
    assert not load()["EMAIL_CONFIGURED"]

    settings = load(
        SUMEBOARD_EMAIL_URL="smtp+tls://me%40example.com:p%2Fss@mail.example.com",
        SUMEBOARD_EMAIL_FROM="Sumeboard <board@example.com>",
        SUMEBOARD_PUBLIC_URL="https://board.example.com",
    )

    names = ("CONFIGURED", "HOST_USER", "HOST_PASSWORD", "PORT", "USE_TLS", "USE_SSL")
    assert [settings[f"EMAIL_{name}"] for name in names] == [True, "me@example.com", "p/ss", 587, True, False]


def test_a_bucket_is_reached_over_tls_and_its_secret_is_kept_from_the_logs(load):
    settings = load(SUMEBOARD_STORAGE_URL="s3://me:a/b+c%40d@s3.example.com/board/studio/?region=eu-central-1")

    assert settings["STORAGES"]["default"]["OPTIONS"] == {
        "endpoint_url": "https://s3.example.com",
        "access_key": "me",
        "secret_key": "a/b+c@d",
        "region_name": "eu-central-1",
        "bucket_name": "board",
        "location": "studio/sandbox",
    }
    assert "a/b+c@d" in settings["LOGGING"]["formatters"]["discreet"]["secrets"]


def test_a_bad_setting_gets_one_line_and_no_traceback(tmp_path):
    assert "Europe/Berlin" in refusal(Site(tmp_path, {"SUMEBOARD_TIME_ZONE": "CEST"}).run("up"))


@pytest.mark.parametrize(
    "message",
    [
        f"The key is {KEY}.",
        "Could not fetch 'https://media.example.com/a.png?signature=hunter2'",
        "Authorization: Bearer hunter2",
        "The token smb_hunter2 failed",
        "DETAIL: Failing row contains (1, a prompt\nabout hunter2).",
        "Internal Server Error: /first-run/hunter2/",
    ],
)
def test_logs_hold_no_secret(message):
    request = RequestFactory().get("/first-run/hunter2/")
    request.resolver_match = resolve(request.path)

    line = DiscreetFormatter([KEY, ""]).format(logging.makeLogRecord({"msg": message, "request": request}))

    assert message[:8] in line
    assert "hunter2" not in line
