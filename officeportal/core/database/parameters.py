import sqlite3
from typing import Any

from django.db.backends.base.base import BaseDatabaseWrapper


def use_sqlites_own_limit(connection: BaseDatabaseWrapper, **kwargs: Any) -> None:
    """Django takes it to be 999 parameters, as it was until 2020, and so cuts bulk writes into tiny ones."""
    if connection.vendor == "sqlite":
        connection.features.max_query_params = connection.connection.getlimit(sqlite3.SQLITE_LIMIT_VARIABLE_NUMBER)
