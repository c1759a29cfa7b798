import time

import pytest

from .term import build_term


@pytest.fixture
def term(db, settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path / "files"
    return build_term()


@pytest.fixture
def signed_in_lately(signed_in):
    def client_for(person):
        client = signed_in(person)
        session = client.session
        session["signed_in_at"] = time.time()
        session.save()
        return client

    return client_for
