"""Reads and checks the settings that a person gives. No message here repeats a value, which might be a secret."""

import difflib
import ipaddress
import os
import re
import warnings
import zoneinfo
from dataclasses import dataclass, field
from decimal import Decimal
from email.utils import parseaddr
from importlib.util import find_spec
from pathlib import Path
from typing import Any
from urllib.parse import SplitResult, unquote, urlsplit

import environ
from django.core.exceptions import ImproperlyConfigured

NAMES = (
    "DATABASE_URL",
    "SUME_API_BASE_URL",
    "SUME_API_KEY",
    "SUME_MCP_URL",
    "SUME_WEBHOOK_SECRET",
    "SUMEBOARD_CONFIRM_ABOVE_USD",
    "SUMEBOARD_DATA_DIR",
    "SUMEBOARD_EMAIL_FROM",
    "SUMEBOARD_EMAIL_URL",
    "SUMEBOARD_OIDC_CLIENT_ID",
    "SUMEBOARD_OIDC_CLIENT_SECRET",
    "SUMEBOARD_OIDC_ISSUER",
    "SUMEBOARD_OIDC_NAME",
    "SUMEBOARD_PUBLIC_URL",
    "SUMEBOARD_SECRET_KEY",
    "SUMEBOARD_STORAGE_URL",
    "SUMEBOARD_TIME_ZONE",
    "SUMEBOARD_TRUSTED_PROXIES",
)
ASSIGNMENT = re.compile(
    r"""(?:export\s+)?(?P<name>\w+)\s*=
        (?: \s*"(?P<double>[^"]*)" | \s*'(?P<single>[^']*)' | \s*(?P<bare>[^\s"'\#].*?)?? )
        (?:\s+\#.*)?""",
    re.VERBOSE,
)
BUCKET_URL = re.compile(
    r"""s3(?P<plain>\+http)?://(?P<key>[^\s:@/]+):(?P<secret>[^\s@]+)
        @(?P<host>([a-z0-9][a-z0-9.-]*|\[[0-9a-f:]+\])(:(?P<port>\d{1,5}))?)
        /(?P<name>\w[\w.-]*)(?P<folder>(/\w[\w.-]*)*)/?(\?region=(?P<region>[a-z0-9]+(-[a-z0-9]+)*))?""",
    re.VERBOSE | re.ASCII | re.IGNORECASE,
)
SHORTEST_SECRET_KEY = 32
SMTP_PORTS = {"smtp": 25, "smtp+tls": 587, "smtp+ssl": 465}


@dataclass(frozen=True)
class MailServer:
    scheme: str
    host: str
    port: int
    user: str
    password: str = field(repr=False)
    sender: str


class Environment:
    """The process's variables, over those in `.env`. An empty value means the default."""

    def __init__(self) -> None:
        named = os.environ.get("SUMEBOARD_ENV_FILE")
        path = Path(named or ".env")
        values = (read_env_file(path) if named or path.is_file() else {}) | dict(os.environ)
        self.values = {name: values.get(name, "").strip() for name in NAMES}

    def text(self, name: str) -> str:
        return self.values[name]

    def credential(self, name: str) -> str:
        if not re.fullmatch(r"[!-~]*", self.text(name)):
            raise ImproperlyConfigured(f"{name} has a space or an unusual character in it. Copy it from Sume again.")
        return self.text(name)

    def secret_key(self) -> str:
        key = self.text("SUMEBOARD_SECRET_KEY")
        if 0 < len(key) < SHORTEST_SECRET_KEY:
            raise ImproperlyConfigured(
                f"SUMEBOARD_SECRET_KEY needs {SHORTEST_SECRET_KEY} characters or more. Try `openssl rand -hex 32`."
            )
        return key

    def api_base_url(self) -> str:
        url = self._private_web_address("SUME_API_BASE_URL", example="https://api.sume.com")
        if url is None:
            return "https://api.sume.com"
        return f"{url.scheme}://{url.netloc.lower()}{url.path.rstrip('/').removesuffix('/v1')}"

    def mcp_url(self) -> str:
        url = self._private_web_address("SUME_MCP_URL", example="https://api.sume.com/mcp")
        return url.geturl() if url else ""

    def public_url(self) -> str:
        example = "https://board.example.com"
        url = self._web_address("SUMEBOARD_PUBLIC_URL", example=example)
        if url is None:
            return ""
        if url.path.strip("/"):
            raise ImproperlyConfigured(f"SUMEBOARD_PUBLIC_URL cannot have a path. Use a host of its own: {example}")
        # Spelled as browsers spell an Origin.
        return f"{url.scheme}://{url.netloc.lower().removesuffix(':443' if url.scheme == 'https' else ':80')}"

    def time_zone(self) -> str:
        name = self.text("SUMEBOARD_TIME_ZONE")
        if name and name not in zoneinfo.available_timezones():
            raise ImproperlyConfigured("SUMEBOARD_TIME_ZONE must be a time zone's name, such as Europe/Berlin.")
        return name or "UTC"

    def dollars(self, name: str, *, default: str) -> Decimal:
        text = self.text(name) or default
        if not re.fullmatch(r"[0-9]{1,9}(\.[0-9]{1,2})?", text):
            raise ImproperlyConfigured(f"{name} must be an amount of dollars, such as 5 or 2.50.")
        return Decimal(text)

    def trusted_proxies(self) -> list[str]:
        listed = (self.text("SUMEBOARD_TRUSTED_PROXIES") or "127.0.0.1,::1").split(",")
        try:
            return [str(ipaddress.ip_network(item.strip())) for item in listed]
        except ValueError:
            raise ImproperlyConfigured(
                "SUMEBOARD_TRUSTED_PROXIES must list addresses or networks, such as 10.0.0.5,172.18.0.0/16."
            ) from None

    def mail_server(self) -> MailServer | None:
        if not (text := self.text("SUMEBOARD_EMAIL_URL")):
            return None
        malformed = ImproperlyConfigured(
            "SUMEBOARD_EMAIL_URL must look like smtp+tls://user:password@host:587 (or smtp+ssl:// or smtp://), "
            "with special characters percent-encoded."
        )
        try:
            url = urlsplit(text)
            port = url.port
        except ValueError:
            raise malformed from None
        if url.scheme not in SMTP_PORTS or not url.hostname or url.path.strip("/") or url.query or url.fragment:
            raise malformed
        if url.scheme == "smtp" and url.password and not is_loopback(url.hostname):
            raise ImproperlyConfigured("SUMEBOARD_EMAIL_URL would send its password unencrypted. Use smtp+tls://.")
        sender = self.text("SUMEBOARD_EMAIL_FROM")
        if not (sender.isprintable() and re.fullmatch(r"[^@\s]+@[^@\s]+", parseaddr(sender)[1])):
            raise ImproperlyConfigured("E-mail needs SUMEBOARD_EMAIL_FROM, such as Sumeboard <board@example.com>.")
        if not self.public_url():
            raise ImproperlyConfigured("E-mail needs SUMEBOARD_PUBLIC_URL, for the links in its messages.")
        user, password = unquote(url.username or ""), unquote(url.password or "")
        return MailServer(url.scheme, url.hostname, port or SMTP_PORTS[url.scheme], user, password, sender)

    def oidc_issuer(self) -> str:
        needed = ("SUMEBOARD_OIDC_ISSUER", "SUMEBOARD_OIDC_CLIENT_ID", "SUMEBOARD_OIDC_CLIENT_SECRET")
        if 0 < len(missing := [name for name in needed if not self.text(name)]) < len(needed):
            raise ImproperlyConfigured(f"OpenID Connect also needs {' and '.join(missing)}.")
        url = self._private_web_address("SUMEBOARD_OIDC_ISSUER", example="https://id.example.com")
        return url.geturl().rstrip("/") if url else ""

    def database(self, sqlite_file: Path) -> dict[str, Any]:
        url = self.text("DATABASE_URL")
        if not url:
            return {"ENGINE": "django.db.backends.sqlite3", "NAME": sqlite_file}
        malformed = ImproperlyConfigured(
            "DATABASE_URL must look like postgres://user:password@host:5432/name or sqlite:////path/to/file, "
            "with special characters percent-encoded."
        )
        if not url.startswith(("postgres://", "postgresql://", "sqlite:///")):
            raise malformed
        try:
            with warnings.catch_warnings(action="error"):
                database: dict[str, Any] = environ.Env.db_url_config(url)
        except (ValueError, Warning):
            raise malformed from None
        if database.get("NAME") in (None, "", ":memory:"):
            raise malformed
        if url.startswith("postgres") and not find_spec("psycopg"):
            raise ImproperlyConfigured("DATABASE_URL needs the extra `postgres`: see docs/deploy.md, Installing.")
        return database

    def bucket(self, subfolder: str) -> dict[str, str]:
        """django-storages' options, or none for files in the data folder."""
        if not (text := self.text("SUMEBOARD_STORAGE_URL")):
            return {}
        url = BUCKET_URL.fullmatch(text)
        if not url or not 0 < int(url["port"] or 443) < 2**16:
            raise ImproperlyConfigured(
                "SUMEBOARD_STORAGE_URL must look like s3://key:secret@host/bucket?region=name (or s3+http://), "
                "with special characters percent-encoded."
            )
        if not find_spec("storages"):
            raise ImproperlyConfigured("SUMEBOARD_STORAGE_URL needs the extra `s3`: see docs/deploy.md, Installing.")
        return {
            "endpoint_url": f"{'http' if url['plain'] else 'https'}://{url['host']}",
            "access_key": unquote(url["key"]),
            "secret_key": unquote(url["secret"]),
            "region_name": url["region"] or "us-east-1",
            "bucket_name": url["name"],
            "location": f"{url['folder']}/{subfolder}".lstrip("/"),
        }

    def _private_web_address(self, name: str, *, example: str) -> SplitResult | None:
        """One that is sent secrets."""
        url = self._web_address(name, example=example)
        if url and url.scheme == "http" and not is_loopback(url.hostname or ""):
            raise ImproperlyConfigured(f"{name} must start with https://, unless it is on this machine.")
        return url

    def _web_address(self, name: str, *, example: str) -> SplitResult | None:
        if not (text := self.text(name)):
            return None
        malformed = ImproperlyConfigured(f"{name} must be a plain web address, such as {example}")
        if not re.fullmatch(r"https?://([a-z0-9.-]+|\[[0-9a-f:]+\])(:\d+)?(/[\w./~-]*)?", text, re.ASCII | re.I):
            raise malformed
        try:
            url = urlsplit(text)
            if url.port == 0:
                raise malformed
        except ValueError:
            raise malformed from None
        return url


def read_env_file(path: Path) -> dict[str, str]:
    try:
        lines = path.read_text(encoding="utf-8-sig").splitlines()
    except (OSError, UnicodeError):
        raise ImproperlyConfigured(f"Cannot read {path}. It must be UTF-8 text that this user may read.") from None
    values = {}
    for number, line in enumerate(map(str.strip, lines), 1):
        if not line or line.startswith("#"):
            continue
        if "\0" in line or not (match := ASSIGNMENT.fullmatch(line)):
            raise ImproperlyConfigured(f"Line {number} of {path} must look like NAME=value.")
        name = match["name"]
        if name not in NAMES and (meant := difflib.get_close_matches(name.upper(), NAMES, n=1, cutoff=0.9)):
            raise ImproperlyConfigured(f"Line {number} of {path} names no setting. Did you mean {meant[0]}?")
        values[name] = match["double"] or match["single"] or match["bare"] or ""
    return values


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"
