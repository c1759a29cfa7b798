"""The database, the mail server, the broker and file storage."""

from .environment import DATA_DIR, env

DATABASES = {"default": env.db_url(default=f"sqlite:///{DATA_DIR / 'readinggroup.sqlite3'}")}
if DATABASES["default"]["ENGINE"].endswith("sqlite3"):
    DATABASES["default"]["OPTIONS"] = {
        "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL",
        # A deferred transaction that later writes fails at once if another writer got in first.
        "transaction_mode": "IMMEDIATE",
        "timeout": 20,
    }

MAIL_IS_SET_UP = bool(env.str("EMAIL_URL", default=""))
if MAIL_IS_SET_UP:
    vars().update(env.email_url())
EMAIL_TIMEOUT = 20
DEFAULT_FROM_EMAIL = env.str("DEFAULT_FROM_EMAIL", default="readinggroup@localhost")

CELERY_BROKER_URL = env.str("CELERY_BROKER_URL", default="memory://")

MEDIA_ROOT = DATA_DIR / "files"
