"""The database, the mail server, the broker and file storage."""

import os
import re
from collections.abc import Collection
from email.utils import parseaddr
from importlib.util import find_spec
from typing import Any
from urllib.parse import urlsplit

from django.core.exceptions import ImproperlyConfigured

from .environment import DATA_DIR, SITE_URL, env, variable


def _service_url(name: str, schemes: Collection[str], example: str) -> str:
    """The refusal does not repeat the value, which may hold a password."""
    url = variable(name)
    try:
        parts = urlsplit(url)
        if not url or (parts.scheme in schemes and parts.port != 0):
            return url
    except ValueError:
        pass
    raise ImproperlyConfigured(
        f"{name} must look like {example}. In a password, write / as %2F, # as %23 and ? as %3F."
    )


SQLITE_DATABASE: dict[str, Any] = {
    "ENGINE": "django.db.backends.sqlite3",
    "NAME": str(DATA_DIR / "readinggroup.sqlite3"),
    "OPTIONS": {
        "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL",
        # A deferred transaction that later writes fails at once if another writer got in first.
        "transaction_mode": "IMMEDIATE",
        "timeout": 20,
    },
}
_database_url = _service_url(
    "DATABASE_URL",
    {"postgres", "postgresql", "psql", "pgsql", "sqlite"},
    "postgres://user:password@host/name",
)
_database = env.db_url_config(_database_url) if _database_url else {}
if _database.get("ENGINE", "").endswith("postgresql"):
    _database["OPTIONS"] = {"connect_timeout": 5} | _database.get("OPTIONS", {})
else:
    _database = SQLITE_DATABASE | _database
DATABASES = {"default": {"CONN_MAX_AGE": None, "CONN_HEALTH_CHECKS": True} | _database}

CACHES = {
    # In each process's own memory: for what its key settles, such as a post at one version.
    "default": {
        "BACKEND": "django.core.cache.backends.locmem.LocMemCache",
        "TIMEOUT": None,
        "OPTIONS": {"MAX_ENTRIES": 1000},
    },
}

_mail_url = _service_url("EMAIL_URL", env.EMAIL_SCHEMES, "smtp+tls://user:password@host:587")
_mail = env.email_url_config(_mail_url or "dummymail://")
MAIL_IS_SET_UP = bool(_mail_url)
EMAIL_BACKEND = _mail["EMAIL_BACKEND"]
EMAIL_FILE_PATH = _mail["EMAIL_FILE_PATH"]
EMAIL_HOST = _mail["EMAIL_HOST"] or "localhost"
EMAIL_HOST_USER = _mail["EMAIL_HOST_USER"] or ""
EMAIL_HOST_PASSWORD = _mail["EMAIL_HOST_PASSWORD"] or ""
# Port 465 speaks TLS from its first byte, so waiting there to be offered STARTTLS would hang.
EMAIL_USE_SSL = bool(_mail.get("EMAIL_USE_SSL")) or _mail["EMAIL_PORT"] == 465
EMAIL_USE_TLS = bool(_mail.get("EMAIL_USE_TLS")) and not EMAIL_USE_SSL
EMAIL_PORT = _mail["EMAIL_PORT"] or (465 if EMAIL_USE_SSL else 587 if EMAIL_USE_TLS else 25)
EMAIL_TIMEOUT = 20

_domain = re.search(r"//([\w.-]+\.[a-z]+)\b", SITE_URL)
DEFAULT_FROM_EMAIL = variable(
    "DEFAULT_FROM_EMAIL",
    # Most providers send only from the address that signed in.
    EMAIL_HOST_USER
    if "@" in EMAIL_HOST_USER
    else f"readinggroup@{_domain[1] if _domain else 'localhost'}",
)
if "@" not in parseaddr(DEFAULT_FROM_EMAIL)[1]:
    raise ImproperlyConfigured(
        "DEFAULT_FROM_EMAIL must look like reading@example.org or Our Lab <reading@example.org>."
    )

CELERY_BROKER_URL = _service_url(
    "CELERY_BROKER_URL",
    {"redis", "rediss", "redis+socket", "amqp", "amqps", "pyamqp", "memory"},
    "redis://host:6379/0",
)
CELERY_BROKER_TRANSPORT_OPTIONS: dict[str, Any] = {}
if not CELERY_BROKER_URL:
    CELERY_BROKER_URL = "localhost"
    CELERY_BROKER_TRANSPORT = "readinggroup.broker:Transport"
    CELERY_BROKER_TRANSPORT_OPTIONS = {"folder": str(DATA_DIR / "broker")}
elif CELERY_BROKER_URL.startswith(("redis:", "rediss:")):
    CELERY_BROKER_TRANSPORT_OPTIONS = {"socket_connect_timeout": 3, "socket_timeout": 10}
CELERY_BROKER_CONNECTION_MAX_RETRIES = None
CELERY_BROKER_CONNECTION_RETRY_ON_STARTUP = True
CELERY_TASK_DEFAULT_QUEUE = variable("READINGGROUP_QUEUE", "readinggroup")
CELERY_TASK_IGNORE_RESULT = True
CELERY_WORKER_POOL = "threads"
CELERY_WORKER_CONCURRENCY = 8
CELERY_WORKER_PREFETCH_MULTIPLIER = 0
CELERY_WORKER_ENABLE_REMOTE_CONTROL = False
CELERY_WORKER_HIJACK_ROOT_LOGGER = False
CELERY_WORKER_CANCEL_LONG_RUNNING_TASKS_ON_CONNECTION_LOSS = False
# Sweeps find what is due from the database, so beat has nothing to remember.
CELERY_BEAT_SCHEDULER = "celery.beat:Scheduler"

MEDIA_ROOT = DATA_DIR / "files"
BACKUP_DIR = DATA_DIR / "backups"
STATIC_ROOT = DATA_DIR / "static"
STORAGES: dict[str, dict[str, Any]] = {
    "default": {"BACKEND": "readinggroup.hosting.storage.DurableStorage"},
    "staticfiles": {"BACKEND": "readinggroup.hosting.assets.Storage"},
}
if _bucket := variable("READINGGROUP_S3_BUCKET"):
    if not find_spec("boto3"):
        raise ImproperlyConfigured("READINGGROUP_S3_BUCKET needs boto3: run “pip install boto3”.")
    STORAGES["default"] = {
        "BACKEND": "storages.backends.s3.S3Storage",
        "OPTIONS": {
            "bucket_name": _bucket,
            "endpoint_url": variable("READINGGROUP_S3_ENDPOINT") or None,
            "file_overwrite": False,
        },
    }

_processes = variable("READINGGROUP_WEB_PROCESSES", str(min(os.cpu_count() or 1, 2)))
if not _processes.isdecimal() or not 1 <= int(_processes) <= 64:
    raise ImproperlyConfigured("READINGGROUP_WEB_PROCESSES must be a number from 1 to 64.")
WEB_PROCESSES = int(_processes)
