"""The product's settings, kept away from the developer's own key, `.env` and data."""

import atexit
import os
import shutil
import tempfile

from sumeboard.environment import NAMES

data_dir = tempfile.mkdtemp(prefix="sumeboard-tests-")
atexit.register(shutil.rmtree, data_dir, ignore_errors=True)
os.environ.update(
    dict.fromkeys(NAMES, ""),
    SUMEBOARD_ENV_FILE=os.devnull,
    SUMEBOARD_DATA_DIR=data_dir,
    DATABASE_URL=os.environ.get("TEST_DATABASE_URL", ""),
)

from sumeboard.settings import *  # noqa: E402, F403
from sumeboard.settings import DATABASES, STORAGES  # noqa: E402

if "sqlite" in DATABASES["default"]["ENGINE"]:
    # A file, so that threads contend for it as they do in production.
    DATABASES["default"]["TEST"] = {"NAME": f"{data_dir}/test.sqlite3"}
    DATABASES["default"]["OPTIONS"]["init_command"] += "; PRAGMA synchronous=OFF"

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]

# Static files come straight from the source, uncollected.
STORAGES["staticfiles"] = {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"}
STATIC_ROOT = None
WHITENOISE_USE_FINDERS = WHITENOISE_AUTOREFRESH = True
