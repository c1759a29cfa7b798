"""Where this site keeps its data, and the address at which people reach it."""

from pathlib import Path

import environ
from django.core.management.utils import get_random_secret_key

env = environ.Env()

DATA_DIR = Path(env.str("READINGGROUP_DATA_DIR", default="data")).resolve()
DATA_DIR.mkdir(mode=0o700, parents=True, exist_ok=True)

SITE_URL: str = env.str("READINGGROUP_URL", default="http://127.0.0.1:8000").rstrip("/")
PAPER_LOOKUP: bool = env.bool("READINGGROUP_PAPER_LOOKUP", default=True)

_secret_file = DATA_DIR / "secret"
if not _secret_file.exists():
    _secret_file.touch(mode=0o600)
    _secret_file.write_text(get_random_secret_key())
SECRET_KEY = _secret_file.read_text()
