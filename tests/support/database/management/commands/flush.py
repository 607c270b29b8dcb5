from django.core.management.commands import flush
from django.db import connection, transaction

from tests.support.database import rows


class Command(flush.Command):
    """Django runs `flush` after each test that commits. Its own would make every permission and seed anew."""

    @transaction.atomic
    def handle(self, **options):
        with connection.cursor() as cursor:
            for table in rows.tables():
                cursor.execute(f'DELETE FROM "{table}"')
        rows.insert_rows(rows.SEEDS)
