"""Stored rows, read once and written back as they were, which is many times quicker than making them again."""

from functools import cache

from django.db import connection

# Only migrations change these.
_FIXED = {"auth_permission", "django_content_type"}
# What the test database holds when it is new.
SEEDS = {}


@cache
def tables():
    return sorted(set(connection.introspection.django_table_names(only_existing=True)) - _FIXED)


def read_rows():
    with connection.cursor() as cursor:
        found = {table: cursor.execute(f'SELECT * FROM "{table}"').fetchall() for table in tables()}
    return {table: rows for table, rows in found.items() if rows}


def insert_rows(rows_by_table):
    """Call it in a transaction, at whose end the foreign keys are checked."""
    with connection.cursor() as cursor:
        for table, rows in rows_by_table.items():
            cursor.executemany(f'INSERT INTO "{table}" VALUES ({", ".join(["%s"] * len(rows[0]))})', rows)


def rows_added_by(make):
    before = read_rows()
    make()
    added = {table: [row for row in rows if row not in before.get(table, ())] for table, rows in read_rows().items()}
    return {table: rows for table, rows in added.items() if rows}
