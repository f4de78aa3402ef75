"""Django settings. Everything that differs between installations comes from the environment or `.env`."""

from pathlib import Path

import django_stubs_ext
import environ

django_stubs_ext.monkeypatch()

PACKAGE_DIR = Path(__file__).resolve().parent

env = environ.Env()

SUME_SANDBOX = not env.str("SUME_API_KEY", "")
SUME_API_KEY = env.str("SUME_API_KEY", "") or "sume_live_sandbox"
SUME_API_BASE_URL = env.str("SUME_API_BASE_URL", "http://127.0.0.1:8765")
SUME_WEBHOOK_SECRET = env.str("SUME_WEBHOOK_SECRET", "")
SUME_WEBHOOK_URL = ""
PUBLIC_URL = env.str("SUMEBOARD_PUBLIC_URL", "")

DATA_DIR = Path(env.str("SUMEBOARD_DATA_DIR", "sumeboard-data")).resolve() / ("sandbox" if SUME_SANDBOX else "live")
DATA_DIR.mkdir(parents=True, exist_ok=True)

SECRET_KEY = env.str("SUMEBOARD_SECRET_KEY", "unset")
DEBUG = False
ALLOWED_HOSTS = ["localhost", "127.0.0.1"]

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
    "sumeboard.ops",
    "sumeboard.studio",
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
            ],
        },
    },
]

DATABASES = {"default": env.db("DATABASE_URL", f"sqlite:///{DATA_DIR / 'sumeboard.sqlite3'}")}
DATABASES["default"] |= {"CONN_MAX_AGE": 600, "CONN_HEALTH_CHECKS": True}
if "sqlite" in DATABASES["default"]["ENGINE"]:
    DATABASES["default"]["OPTIONS"] = {
        "transaction_mode": "IMMEDIATE",
        "timeout": 20,
        # FULL, because a key that a power cut rolls back after its send could be charged again.
        "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL",
    }
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

AUTH_USER_MODEL = "accounts.User"
LOGIN_URL = "sign-in"
LOGIN_REDIRECT_URL = "/"

TIME_ZONE = "UTC"

STATIC_URL = "static/"
STATIC_ROOT = DATA_DIR / "static"
STATICFILES_DIRS = [PACKAGE_DIR / "static"]
MEDIA_ROOT = DATA_DIR / "files"

Q_CLUSTER = {
    "name": "jobs",
    "orm": "default",
    "workers": 3,
    "timeout": 60,
    "retry": 180,
    "poll": 0.1,
    "ack_failures": True,
    "max_attempts": 1,
    "save_limit": -1,
    "catch_up": False,
    "ALT_CLUSTERS": {"files": {"workers": 2, "timeout": 1260, "retry": 2600}},
}
