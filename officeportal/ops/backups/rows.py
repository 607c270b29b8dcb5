"""Copies every row between two databases of one schema, whatever their engines."""

from itertools import islice

from django.apps.registry import Apps
from django.core.management.color import no_style
from django.db import transaction
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.models import BinaryField, Max, Model
from django.db.models.functions import Length

_BATCH = 5000
_BATCH_BYTES = 16 * 1024 * 1024


def replace_rows(apps: Apps, source: BaseDatabaseWrapper, target: BaseDatabaseWrapper) -> None:
    """All or nothing. Foreign keys are checked at the commit, so the order of tables does not matter."""
    models = [
        model for model in apps.get_models(include_auto_created=True) if model._meta.managed and not model._meta.proxy
    ]
    with transaction.atomic(target.alias), target.cursor() as cursor:
        for statement in target.ops.sql_flush(no_style(), [model._meta.db_table for model in models]):
            cursor.execute(statement)
        for model in models:
            _copy_table(model, source, target)
        for statement in target.ops.sequence_reset_sql(no_style(), models):
            cursor.execute(statement)


def _batch_size(model: type[Model], source: BaseDatabaseWrapper) -> int:
    """Fewer rows if they hold files."""
    binary = (field.name for field in model._meta.local_fields if isinstance(field, BinaryField))
    longest = model._base_manager.using(source.alias).aggregate(**{f"{name}_max": Max(Length(name)) for name in binary})
    return min(_BATCH, 1 + _BATCH_BYTES // (1 + sum(filter(None, longest.values()))))


def _copy_table(model: type[Model], source: BaseDatabaseWrapper, target: BaseDatabaseWrapper) -> None:
    # Plain INSERTs, since the ORM's would stamp every `auto_now` field with today.
    fields = [field for field in model._meta.local_fields if not field.generated]
    quote = target.ops.quote_name
    columns = ", ".join(quote(str(field.column)) for field in fields)
    insert = f"INSERT INTO {quote(model._meta.db_table)} ({columns}) VALUES ({', '.join(['%s'] * len(fields))})"
    stored = model._base_manager.using(source.alias).order_by().values_list(*(field.attname for field in fields))
    size = _batch_size(model, source)
    rows = stored.iterator(size)
    with target.cursor() as cursor:
        while batch := list(islice(rows, size)):
            cursor.executemany(
                insert,
                [
                    [field.get_db_prep_save(value, target) for field, value in zip(fields, row, strict=True)]
                    for row in batch
                ],
            )
