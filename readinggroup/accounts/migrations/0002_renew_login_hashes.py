from django.apps.registry import Apps
from django.contrib.auth import HASH_SESSION_KEY, get_user_model
from django.contrib.sessions.backends.db import SessionStore
from django.db import migrations
from django.db.backends.base.schema import BaseDatabaseSchemaEditor


def renew_login_hashes(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    """Django ends a login that holds the hash of an earlier password, which version 1 never read.

    A login has one if its password was since rehashed, or set by an invitation or a command.
    """
    sessions = apps.get_model("accounts", "Session").objects.using(schema_editor.connection.alias)
    logins = sessions.exclude(user=None).values_list("pk", "session_data", "user__password")
    store = SessionStore()
    for key, stored, password in list(logins):
        data = store.decode(stored)
        current = get_user_model()(password=password).get_session_auth_hash()
        # What another secret signed reads as empty, and must stay: a restored backup brings its own.
        if data and data.get(HASH_SESSION_KEY) != current:
            renewed = store.encode(data | {HASH_SESSION_KEY: current})
            sessions.filter(pk=key).update(session_data=renewed)


class Migration(migrations.Migration):
    dependencies = [("accounts", "0001_initial")]

    operations = [migrations.RunPython(renew_login_hashes, migrations.RunPython.noop)]
