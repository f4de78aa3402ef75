"""Django settings. Everything that differs between installations comes from the environment or `.env`."""

from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import django_stubs_ext
from django.http.request import split_domain_port

from sumeboard import data_folder, logs
from sumeboard.environment import Environment

django_stubs_ext.monkeypatch()

PACKAGE_DIR = Path(__file__).resolve().parent

env = Environment()

SUME_SANDBOX = not env.credential("SUME_API_KEY")
DATA_DIR = data_folder.prepare(env.text("SUMEBOARD_DATA_DIR") or "sumeboard-data", sandbox=SUME_SANDBOX)
PUBLIC_URL = env.public_url()
HTTPS = PUBLIC_URL.startswith("https://")

SUME_API_KEY = env.credential("SUME_API_KEY") or "sume_live_sandbox"
SUME_API_BASE_URL = data_folder.sandbox_url(DATA_DIR) if SUME_SANDBOX else env.api_base_url()
SUME_WEBHOOK_SECRET = env.credential("SUME_WEBHOOK_SECRET")
SUME_WEBHOOK_URL = f"{PUBLIC_URL}/webhooks/sume" if HTTPS and SUME_WEBHOOK_SECRET else ""

SECRET_KEY = env.secret_key() or data_folder.secret_key(DATA_DIR)
DEBUG = False
# `sumeboard up --host` adds the addresses that it listens on.
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]"]
if PUBLIC_URL:
    ALLOWED_HOSTS.append(split_domain_port(urlsplit(PUBLIC_URL).netloc)[0])
    CSRF_TRUSTED_ORIGINS = [PUBLIC_URL]
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = HTTPS

INSTALLED_APPS = [
    "django.contrib.admin",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "django_htmx",
    "django_q",
    "ninja",
    "jobs",
    "sumeboard.accounts",
    "sumeboard.api",
    "sumeboard.library",
    "sumeboard.ops",
    "sumeboard.sheets",
    "sumeboard.spend",
    "sumeboard.studio",
    "sumeboard.team",
]

MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
    "sumeboard.web.middleware.PageMiddleware",
]

ROOT_URLCONF = "sumeboard.urls"

TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        # A wheel holds the templates inside the package; a checkout, beside it.
        "DIRS": [PACKAGE_DIR / "templates", PACKAGE_DIR.parent / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "sumeboard.studio.context.site",
            ],
        },
    },
]

DATABASES = {"default": env.database(DATA_DIR / "sumeboard.sqlite3")}
DATABASES["default"] |= {"CONN_MAX_AGE": 600, "CONN_HEALTH_CHECKS": True}
if "sqlite" in DATABASES["default"]["ENGINE"]:
    DATABASES["default"]["OPTIONS"] = {
        "transaction_mode": "IMMEDIATE",
        "timeout": 20,
        # FULL, because a key that a power cut rolls back after its send could be charged again.
        "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL",
    }
else:
    DATABASES["default"]["OPTIONS"] = {"connect_timeout": 10} | DATABASES["default"].get("OPTIONS", {})
    # A frozen process loses its locks before the launchers give up on the workers that wait for them.
    DATABASES["default"]["OPTIONS"]["options"] = " ".join(
        ["-c idle_in_transaction_session_timeout=15s", DATABASES["default"]["OPTIONS"].get("options", "")]
    )
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

AUTH_USER_MODEL = "accounts.User"
LOGIN_URL = "sign-in"
LOGIN_REDIRECT_URL = "/"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.UserAttributeSimilarityValidator"},
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator"},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
    {"NAME": "django.contrib.auth.password_validation.NumericPasswordValidator"},
]

TIME_ZONE = env.time_zone()

STATIC_URL = "static/"
STATIC_ROOT = DATA_DIR / "static"
STATICFILES_DIRS = [PACKAGE_DIR / "static"]
WHITENOISE_SKIP_COMPRESS_EXTENSIONS = ["map", "png"]  # Libraries' source maps would slow the first start.
MEDIA_ROOT = DATA_DIR / "files"
STORAGES: dict[str, dict[str, Any]] = {
    "default": {"BACKEND": "django.core.files.storage.FileSystemStorage"},
    "staticfiles": {"BACKEND": "whitenoise.storage.CompressedManifestStaticFilesStorage"},
}

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {
        "discreet": {"()": logs.DiscreetFormatter, "secrets": [SUME_API_KEY, SUME_WEBHOOK_SECRET, SECRET_KEY]},
    },
    "handlers": {"console": {"class": "logging.StreamHandler", "formatter": "discreet"}},
    "root": {"handlers": ["console"], "level": "WARNING"},
    "loggers": {
        "django": {"level": "WARNING"},
        "django.request": {"level": "ERROR", "filters": [logs.is_a_fault]},
        "jobs": {"level": "INFO"},
        "sumeboard": {"level": "INFO"},
    },
}

# How long the launcher bears with a cluster that runs no heartbeat.
WORKER_PATIENCE_SECONDS = 30

Q_CLUSTER: dict[str, Any] = {
    "name": "jobs",
    "orm": "default",
    "workers": 3,
    "timeout": 60,
    "retry": 180,
    "poll": 0.1,
    "guard_cycle": 1,
    "ack_failures": True,
    "max_attempts": 1,
    "save_limit": -1,
    "catch_up": False,
    "ALT_CLUSTERS": {"files": {"workers": 2, "poll": 0.2, "timeout": 1260, "retry": 2600}},
}
