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
SUME_MCP_URL = env.mcp_url()
if SUME_MCP_URL and SUME_SANDBOX:
    SUME_MCP_URL = f"{SUME_API_BASE_URL}/mcp"  # Practice never calls out.
SUME_WEBHOOK_SECRET = env.credential("SUME_WEBHOOK_SECRET")
SUME_WEBHOOK_URL = f"{PUBLIC_URL}/webhooks/sume" if HTTPS and SUME_WEBHOOK_SECRET else ""

SECRET_KEY = env.secret_key() or data_folder.secret_key(DATA_DIR)
DEBUG = False
# `sumeboard up --host` adds the addresses that it listens on.
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]"]
if PUBLIC_URL:
    ALLOWED_HOSTS.append(split_domain_port(urlsplit(PUBLIC_URL).netloc)[0])
    CSRF_TRUSTED_ORIGINS = [PUBLIC_URL]
# Whose word the web server takes for a visitor's address.
TRUSTED_PROXIES = env.trusted_proxies()
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = HTTPS
if HTTPS:
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_SSL_REDIRECT = True
    SECURE_SSL_HOST = urlsplit(PUBLIC_URL).netloc
    # Programs may call from behind the proxy, and would not follow a redirect.
    SECURE_REDIRECT_EXEMPT = [r"^healthz$", r"^webhooks/", r"^api/", r"^mcp$"]
    # Under the year that browsers' preload lists ask for, so that nobody can make it permanent.
    SECURE_HSTS_SECONDS = 30 * 24 * 3600
    SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True

# Pages ask before starting work whose total is above this.
CONFIRM_ABOVE_USD = env.dollars("SUMEBOARD_CONFIRM_ABOVE_USD", default="5")

INSTALLED_APPS = [
    "django.contrib.admin",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "allauth",
    "allauth.account",
    "allauth.mfa",
    "allauth.socialaccount",
    "allauth.socialaccount.providers.openid_connect",
    "django_htmx",
    "django_q",
    "ninja",
    "jobs",
    "sumeboard.accounts",
    "sumeboard.agents",
    "sumeboard.api",
    "sumeboard.library",
    "sumeboard.ops",
    "sumeboard.review",
    "sumeboard.sheets",
    "sumeboard.spend",
    "sumeboard.storyboards",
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
    "allauth.account.middleware.AccountMiddleware",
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
        "cached_statements": 32,  # Each length of an IN list is a statement, and each thread has a connection.
        # FULL, because a key that a power cut rolls back after its send could be charged again.
        "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL",
    }
else:
    DATABASES["default"]["OPTIONS"] = {"connect_timeout": 10} | DATABASES["default"].get("OPTIONS", {})
    DATABASES["default"]["OPTIONS"]["options"] = " ".join(
        [
            # A frozen process loses its locks before the launchers give up on the workers that wait for them.
            "-c idle_in_transaction_session_timeout=15s",
            "-c jit=off",  # Compiling a report's query takes longer than running it.
            DATABASES["default"]["OPTIONS"].get("options", ""),
        ]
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
AUTHENTICATION_BACKENDS = ["allauth.account.auth_backends.AuthenticationBackend"]
PASSWORD_RESET_TIMEOUT = 24 * 3600

ACCOUNT_ADAPTER = "sumeboard.accounts.adapters.AccountAdapter"
ACCOUNT_EMAIL_VERIFICATION = "none"
ACCOUNT_LOGIN_ON_PASSWORD_RESET = True
ACCOUNT_PASSWORD_RESET_TOKEN_GENERATOR = "sumeboard.accounts.passwords.ResetKeys"
ACCOUNT_SESSION_REMEMBER = True
# A whole office can share one address. So only failures count, and one person's stop counting once they are locked out.
ACCOUNT_RATE_LIMITS = {
    "login": None,
    "login_failed": "5/5m/key,200/5m/ip",
    "account_guessed": "100/h/key",
    "reset_password": "3/15m/key,30/15m/ip",
    "review_passphrase": "10/5m/ip,100/h/key",
    "review_write": "120/m/key,2000/d/key",
}
MFA_ALLOW_UNVERIFIED_EMAIL = True
MFA_TOTP_ISSUER = "Sumeboard"
MFA_TOTP_TOLERANCE = 1
# In the database, so that rate limits and spent codes hold across processes, machines and restarts.
CACHES = {
    "default": {
        "BACKEND": "django.core.cache.backends.db.DatabaseCache",
        "LOCATION": "sumeboard_cache",
        "OPTIONS": {"MAX_ENTRIES": 100_000},
    },
    "process": {"BACKEND": "django.core.cache.backends.locmem.LocMemCache"},
}

OIDC_ISSUER = env.oidc_issuer()
OIDC_NAME = (env.text("SUMEBOARD_OIDC_NAME") or "single sign-on") if OIDC_ISSUER else ""
oidc_client = {
    "provider_id": "sso",
    "name": OIDC_NAME,
    "client_id": env.text("SUMEBOARD_OIDC_CLIENT_ID"),
    "secret": env.text("SUMEBOARD_OIDC_CLIENT_SECRET"),
    "settings": {"server_url": OIDC_ISSUER, "oauth_pkce_enabled": True},
}
SOCIALACCOUNT_ADAPTER = "sumeboard.team.sso.ProviderAdapter"
SOCIALACCOUNT_PROVIDERS = {"openid_connect": {"APPS": [oidc_client] if OIDC_ISSUER else []}}

mail = env.mail_server()
EMAIL_CONFIGURED = mail is not None
if mail:
    EMAIL_HOST, EMAIL_PORT = mail.host, mail.port
    EMAIL_HOST_USER, EMAIL_HOST_PASSWORD = mail.user, mail.password
    EMAIL_USE_TLS, EMAIL_USE_SSL = mail.scheme == "smtp+tls", mail.scheme == "smtp+ssl"
    EMAIL_TIMEOUT = 10
    DEFAULT_FROM_EMAIL = mail.sender

TIME_ZONE = env.time_zone()

STATIC_URL = "static/"
STATIC_ROOT = DATA_DIR / "static"
STATICFILES_DIRS = [PACKAGE_DIR / "static"]
WHITENOISE_SKIP_COMPRESS_EXTENSIONS = ["map", "png"]  # Libraries' source maps would slow the first start.
MEDIA_ROOT = DATA_DIR / "files"
STORAGES: dict[str, dict[str, Any]] = {
    "default": {"BACKEND": "django.core.files.storage.FileSystemStorage"},
    "staticfiles": {"BACKEND": "sumeboard.web.static_files.StaticFiles"},
}
if bucket := env.bucket(subfolder="sandbox" if SUME_SANDBOX else "live"):
    STORAGES["default"] = {"BACKEND": "jobs.bucket.BucketStorage", "OPTIONS": bucket}

secrets = [SUME_API_KEY, SUME_WEBHOOK_SECRET, SECRET_KEY, oidc_client["secret"], mail.password if mail else ""]
secrets += [bucket.get("secret_key", "")]
LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {
        "discreet": {"()": logs.DiscreetFormatter, "secrets": secrets},
    },
    "handlers": {"console": {"class": "logging.StreamHandler", "formatter": "discreet"}},
    "root": {"handlers": ["console"], "level": "WARNING"},
    "loggers": {
        "django": {"level": "WARNING"},
        "django.request": {"level": "ERROR", "filters": [logs.is_a_fault]},
        "jobs": {"level": "INFO"},
        "sumeboard": {"level": "INFO"},
        "urllib3": {"level": "ERROR"},  # It warns of every connection beyond its pool.
    },
}

# How long the launcher bears with a cluster that runs no heartbeat.
WORKER_PATIENCE_SECONDS = 30

Q_CLUSTER: dict[str, Any] = {
    "name": "jobs",
    "orm": "default",
    "cache": "process",  # Its statistics would otherwise be a database write every second.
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
