"""The product's settings, kept away from the developer's own key and data."""

import atexit
import os
import shutil
import tempfile

data_dir = tempfile.mkdtemp(prefix="sumeboard-tests-")
atexit.register(shutil.rmtree, data_dir, ignore_errors=True)
os.environ.update(
    SUMEBOARD_DATA_DIR=data_dir,
    SUME_API_KEY="",
    DATABASE_URL=os.environ.get("TEST_DATABASE_URL", f"sqlite:///{data_dir}/unused.sqlite3"),
)

from sumeboard.settings import *  # noqa: E402, F403
from sumeboard.settings import DATABASES  # noqa: E402

if "sqlite" in DATABASES["default"]["ENGINE"]:
    # A file, so that threads contend for it as they do in production.
    DATABASES["default"]["TEST"] = {"NAME": f"{data_dir}/test.sqlite3"}
    DATABASES["default"]["OPTIONS"]["init_command"] += "; PRAGMA synchronous=OFF"

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
