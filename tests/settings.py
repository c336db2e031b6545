"""The site's settings, cut off from any real installation on this machine."""

import atexit
import os
import shutil
import tempfile

os.environ["LIPWEB_DATA_DIR"] = tempfile.mkdtemp(prefix="lipweb-tests-")
atexit.register(shutil.rmtree, os.environ["LIPWEB_DATA_DIR"], ignore_errors=True)
for name in ("DATABASE_URL", "REDIS_URL", "LIPWEB_DEBUG", "LIPWEB_HOSTS"):
    os.environ.pop(name, None)

from lipweb.settings import *  # noqa: E402, F403
from lipweb.settings import DATA_DIR, DATABASES  # noqa: E402

DATABASES["default"]["TEST"] = {"NAME": DATA_DIR / "test.sqlite3"}  # a file, so that threads can share it
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
