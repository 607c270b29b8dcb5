"""Which filters may be typed into a list's address.

Django allows any field of the model, so `?subject__startswith=…` would spell out what the page hides. Here a list can
be filtered only by what it shows: its columns, its filters and its date hierarchy.
"""

from collections.abc import Iterator
from typing import Any

from django.contrib.admin import ModelAdmin
from django.contrib.admin.utils import NotRelationField, get_fields_from_path
from django.core.exceptions import FieldDoesNotExist
from django.http import HttpRequest

_COMPARISONS = {
    *("exact", "iexact", "contains", "icontains", "startswith", "istartswith", "endswith", "iendswith"),
    *("gt", "gte", "lt", "lte", "range", "in", "isnull", "isempty", "date", "year", "month", "day"),
}


def is_shown(model_admin: ModelAdmin[Any], request: HttpRequest, lookup: str) -> bool:
    shown = set(_shown_paths(model_admin, request))
    path = lookup
    while path not in shown:
        path, _separator, last = path.rpartition("__")
        # `room__date` may be a field of the room's, and not a comparison.
        if last not in _COMPARISONS or _field_at(model_admin, f"{path}__{last}"):
            return False
    return True


def _shown_paths(model_admin: ModelAdmin[Any], request: HttpRequest) -> Iterator[str]:
    names: list[Any] = [model_admin.opts.pk.name, model_admin.date_hierarchy, *model_admin.get_list_display(request)]
    for each in model_admin.get_list_filter(request):
        if callable(each):
            yield from filter(None, each(request, {}, model_admin.model, model_admin).expected_parameters())
        else:
            names.append(each[0] if isinstance(each, tuple | list) else each)
    for name in names:
        if isinstance(name, str) and (field := _field_at(model_admin, name)):
            yield name
            # Of a related row, only its key.
            if field.related_model:
                yield f"{name}__{field.target_field.name}"


def _field_at(model_admin: ModelAdmin[Any], path: str) -> Any:
    try:
        return get_fields_from_path(model_admin.model, path)[-1]
    except (FieldDoesNotExist, NotRelationField):
        return None
