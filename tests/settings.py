"""The site's settings, cut off from any real installation on this machine."""

import atexit
import os
import shutil
import tempfile

import dj_database_url

os.environ["LIPWEB_DATA_DIR"] = tempfile.mkdtemp(prefix="lipweb-tests-")
atexit.register(shutil.rmtree, os.environ["LIPWEB_DATA_DIR"], ignore_errors=True)
for name in ("DATABASE_URL", "REDIS_URL", "LIPWEB_DEBUG", "LIPWEB_HOSTS", "LIPWEB_PROXY", "LIPWEB_MAX_LEARNERS"):
    os.environ.pop(name, None)

from lipweb.settings import *  # noqa: E402, F403
from lipweb.settings import DATA_DIR, DATABASES  # noqa: E402

DATABASES["default"]["TEST"] = {"NAME": DATA_DIR / "test.sqlite3"}  # a file, so that threads can share it
if url := os.environ.get("LIPWEB_TEST_DATABASE_URL"):
    DATABASES["default"] = dj_database_url.parse(url)
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
MAX_LEARNERS, WATCH_LOAD = 1000, False  # seats outlast a test, and each test brings new users
