"""The product's own settings, cut off from whatever site the host runs."""

import atexit
import os
import shutil
import tempfile

for _name in list(os.environ):
    if _name.startswith(("READINGGROUP_", "DATABASE_URL", "CELERY_", "EMAIL_", "DEFAULT_FROM_")):
        del os.environ[_name]

_data_dir = tempfile.mkdtemp(prefix="readinggroup-tests-")
atexit.register(shutil.rmtree, _data_dir, ignore_errors=True)
os.environ.update(
    READINGGROUP_DATA_DIR=_data_dir,
    READINGGROUP_URL="http://testserver",
    READINGGROUP_PAPER_LOOKUP="off",
    # Turns single sign-on on. Its tests start a provider, and put that address here.
    READINGGROUP_OIDC_URL="no-provider",
    READINGGROUP_OIDC_CLIENT_ID="tests",
    CELERY_BROKER_URL="memory://",
)
if "TEST_DATABASE_URL" in os.environ:
    os.environ["DATABASE_URL"] = os.environ["TEST_DATABASE_URL"]

from readinggroup.settings import *

if DATABASES["default"]["ENGINE"].endswith("sqlite3"):
    # A file, so that the threads of a live server each get a connection of their own.
    DATABASES["default"]["TEST"] = {"NAME": f"{_data_dir}/test.sqlite3"}
    DATABASES["default"]["OPTIONS"]["init_command"] += "; PRAGMA synchronous=OFF"

MAIL_IS_SET_UP = True
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
STORAGES = {
    "default": {"BACKEND": "django.core.files.storage.FileSystemStorage"},
    "staticfiles": {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"},
}
STATIC_ROOT = None
WHITENOISE_USE_FINDERS = WHITENOISE_AUTOREFRESH = True
