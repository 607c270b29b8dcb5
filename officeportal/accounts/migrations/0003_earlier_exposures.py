"""Nothing recorded who was handed a link. So HR may hold a way into any account that an employee has ever had."""

from collections import defaultdict
from typing import Any

from django.db import migrations


def _roles(users: Any) -> dict[int, set[str]]:
    roles = defaultdict(set)
    for role, condition in (("superuser", "is_superuser"), ("staff", "is_staff"), ("hr", "groups__name")):
        for key in users.filter(**{condition: "HR" if role == "hr" else True}).values_list("pk", flat=True):
            roles[key].add(role)
    for path in ("user_permissions", "groups__permissions"):
        names = users.values_list("pk", f"{path}__content_type__app_label", f"{path}__codename")
        for key, app, name in names:
            roles[key] |= {f"{app}.{name}"} if name else set()
    return roles


def record_exposures(apps: Any, schema_editor: Any) -> None:
    def rows(label: str) -> Any:
        return apps.get_model(label).objects.using(schema_editor.connection.alias)

    exposure, roles = apps.get_model("accounts.Exposure"), _roles(rows("auth.User"))
    reachable = set(rows("company.Employee").values_list("user", flat=True))
    # Who last entered each address that a sign-in has had.
    authors: dict[tuple[int, str], int | None] = {}
    addresses: dict[int, tuple[str, int | None]] = {}
    versions = rows("company.HistoricalEmployee").order_by("history_id")
    for employee, user, address, author in versions.values_list("id", "user", "email", "history_user"):
        reachable.add(user)
        if addresses.get(employee, (None,))[0] != address:
            addresses[employee] = address, author
        authors[user, address] = addresses[employee][1]
    found = []
    for user in rows("auth.User").all():
        if user.pk not in reachable:
            continue
        held = sorted(roles[user.pk])
        way = "link" if user.password.startswith("!") and not user.last_login else "password"
        found.append(exposure(user_id=user.pk, way=way, roles=held))
        if user.email:
            author = authors.get((user.pk, user.email))
            is_from_hr = author is not None and author != user.pk and "superuser" not in roles[author]
            # An administrator keeps their password, but HR's choice of address counts as made before their role.
            before = [] if is_from_hr and (user.is_superuser or user.is_staff) else held
            found.append(exposure(user_id=user.pk, way="address", address=user.email, roles=before))
    rows("accounts.Exposure").bulk_create(found)


class Migration(migrations.Migration):
    dependencies = [
        ("accounts", "0002_exposure"),
        ("auth", "0012_alter_user_first_name_max_length"),
        ("company", "0001_initial"),
    ]
    operations = [migrations.RunPython(record_exposures, migrations.RunPython.noop)]
