"""Each database's own index over Entry.terms."""

from django.apps.registry import Apps
from django.db import migrations
from django.db.backends.base.schema import BaseDatabaseSchemaEditor

ADD = "INSERT INTO search_terms (rowid, terms) VALUES (new.id, new.terms);"
DROP = "INSERT INTO search_terms (search_terms, rowid, terms) VALUES ('delete', old.id, old.terms);"

CREATE = {
    "sqlite": [
        """CREATE VIRTUAL TABLE search_terms USING fts5(
            terms, content=search_entry, content_rowid=id, columnsize=0,
            tokenize="ascii tokenchars ':'")""",
        f"CREATE TRIGGER search_insert AFTER INSERT ON search_entry BEGIN {ADD} END",
        f"CREATE TRIGGER search_delete AFTER DELETE ON search_entry BEGIN {DROP} END",
        f"CREATE TRIGGER search_update AFTER UPDATE ON search_entry BEGIN {DROP} {ADD} END",
    ],
    "postgresql": [
        # The stated cost keeps the planner from splitting every row instead of using the index.
        """CREATE FUNCTION search_terms(terms text) RETURNS text[]
            LANGUAGE plpgsql IMMUTABLE COST 1000
            AS 'BEGIN RETURN string_to_array(terms, '' ''); END'""",
        "CREATE INDEX search_entry_terms ON search_entry USING gin (search_terms(terms))",
        # An array's index cannot find the start of an item, as a tsvector's can.
        """CREATE FUNCTION search_spellings(terms text) RETURNS tsvector
            LANGUAGE plpgsql IMMUTABLE COST 1000
            AS $$BEGIN RETURN array_to_tsvector(ARRAY(
                SELECT term FROM unnest(string_to_array(terms, ' ')) AS term
                WHERE starts_with(term, ':'))); END$$""",
        "CREATE INDEX search_entry_spellings ON search_entry USING gin (search_spellings(terms))",
    ],
}
REMOVE = {
    "sqlite": [
        "DROP TRIGGER search_insert",
        "DROP TRIGGER search_delete",
        "DROP TRIGGER search_update",
        "DROP TABLE search_terms",
    ],
    "postgresql": ["DROP FUNCTION search_terms, search_spellings CASCADE"],
}


def create(apps: Apps, editor: BaseDatabaseSchemaEditor) -> None:
    for statement in CREATE[editor.connection.vendor]:
        editor.execute(statement)


def remove(apps: Apps, editor: BaseDatabaseSchemaEditor) -> None:
    for statement in REMOVE[editor.connection.vendor]:
        editor.execute(statement)


class Migration(migrations.Migration):
    dependencies = [("search", "0001_initial")]
    operations = [migrations.RunPython(create, remove)]
