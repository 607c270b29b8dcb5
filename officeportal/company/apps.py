from typing import Any

from django.apps import AppConfig
from django.db.models.signals import post_migrate
from django.utils.translation import gettext_lazy as _


def _create_hr_group(**kwargs: Any) -> None:
    from django.contrib.auth.models import Group

    from officeportal.core.roles import HR_GROUP

    Group.objects.get_or_create(name=HR_GROUP)


class CompanyConfig(AppConfig):
    name = "officeportal.company"
    verbose_name = _("Company")

    def ready(self) -> None:
        post_migrate.connect(_create_hr_group, sender=self)
