from django.core.management.commands import flush
from django.db import connection, transaction

from mcp_endpoint.calls import log
from tests.support.database import rows
from tests.support.processes import SharedPortal


class Command(flush.Command):
    """Django runs `flush` after each test that commits. Its own would make every permission and seed anew."""

    def handle(self, **options):
        log.flush()
        for portal in SharedPortal.running:
            portal.flush_call_log()
        with transaction.atomic(), connection.cursor() as cursor:
            for table in rows.tables():
                cursor.execute(f'DELETE FROM "{table}"')
            rows.insert_rows(rows.SEEDS)
