from decimal import Decimal

from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.utils.translation import get_language
from django.utils.translation import gettext_lazy as _
from simple_history.models import HistoricalRecords

from officeportal.company.models import Employee
from officeportal.core.history import Attributed
from officeportal.core.notation import FIRST_YEAR, LAST_YEAR


class LeaveType(models.Model):
    class Unit(models.TextChoices):
        HOURS = "hours", _("Hours")
        DAYS = "days", _("Working days, in halves")
        CALENDAR_DAYS = "calendarDays", _("Calendar days, in halves")

    class Balance(models.TextChoices):
        NONE = "none", _("No balance")
        STATUTORY = "statutory", _("China's statutory annual leave")
        YEARLY = "yearly", _("A fixed allowance each year")
        OVERTIME = "overtime", _("Earned by overtime")

    code = models.SlugField(_("code"), unique=True, allow_unicode=True, help_text=_("What tools and files call it."))
    name_zh = models.CharField(_("Chinese name"), max_length=50, unique=True)
    name_en = models.CharField(_("English name"), max_length=50, unique=True)
    unit = models.CharField(_("counted in"), max_length=12, choices=Unit, default=Unit.DAYS)
    balance = models.CharField(_("balance"), max_length=10, choices=Balance, default=Balance.NONE)
    allowance = models.DecimalField(
        _("yearly allowance"),
        max_digits=6,
        decimal_places=2,
        default=0,
        validators=[MinValueValidator(0)],
        help_text=_("For a fixed allowance: in days, or in hours for a type that is counted in hours."),
    )
    breaks_full_attendance = models.BooleanField(
        _("breaks full attendance"), default=False, help_text=_("A month with this leave is not full attendance.")
    )
    longest_days = models.DecimalField(
        _("longest request (days)"),
        max_digits=5,
        decimal_places=2,
        null=True,
        blank=True,
        validators=[MinValueValidator(Decimal("0.01"))],
        help_text=_("A longer request is refused. Leave it empty for no limit."),
    )
    attachment_over_days = models.DecimalField(
        _("needs an attachment above (days)"),
        max_digits=5,
        decimal_places=2,
        null=True,
        blank=True,
        validators=[MinValueValidator(0)],
        help_text=_("A longer request needs a picture or a PDF, such as a sick note. 0 means always, and empty never."),
    )
    note = models.CharField(
        _("note for staff"), max_length=500, blank=True, help_text=_("Shown with the rules and on the request form.")
    )
    is_active = models.BooleanField(_("can be requested"), default=True)
    history = HistoricalRecords()

    class Meta:
        ordering = ["pk"]
        verbose_name = _("leave type")
        verbose_name_plural = _("leave types")

    def __str__(self) -> str:
        return self.name

    @property
    def name(self) -> str:
        return self.name_zh if (get_language() or "").startswith("zh") else self.name_en

    @property
    def in_hours(self) -> bool:
        return self.unit == self.Unit.HOURS

    @property
    def has_balance(self) -> bool:
        return self.balance != self.Balance.NONE

    @property
    def is_in_lieu(self) -> bool:
        return self.balance == self.Balance.OVERTIME


class BalanceAdjustment(Attributed):
    class Origin(models.TextChoices):
        MANUAL = "manual", _("Entered by HR")
        IMPORT = "import", _("Imported file")
        CARRIED_IN = "carriedIn", _("Carried over from the year before")
        CARRIED_OUT = "carriedOut", _("Carried over to the next year")

    employee = models.ForeignKey(Employee, models.PROTECT, related_name="+", verbose_name=_("employee"))
    leave_type = models.ForeignKey(LeaveType, models.PROTECT, related_name="adjustments", verbose_name=_("leave type"))
    year = models.PositiveSmallIntegerField(
        _("year"), validators=[MinValueValidator(FIRST_YEAR), MaxValueValidator(LAST_YEAR)]
    )
    amount = models.DecimalField(
        _("amount"),
        max_digits=9,
        decimal_places=4,
        help_text=_("In days, or in hours for a type that is counted in hours. A negative amount takes away."),
    )
    expires_on = models.DateField(
        _("last day to use it"), null=True, blank=True, help_text=_("What is still unused after this day lapses.")
    )
    note = models.CharField(_("note"), max_length=200, blank=True)
    origin = models.CharField(_("source"), max_length=10, choices=Origin, default=Origin.MANUAL, editable=False)
    # What a file said was left. The same file again then changes nothing, even after more leave is taken.
    stated_remaining = models.DecimalField(max_digits=9, decimal_places=4, null=True, editable=False)
    stated_on = models.DateField(null=True, editable=False)
    history = HistoricalRecords()

    class Meta:
        verbose_name = _("balance adjustment")
        verbose_name_plural = _("balance adjustments")

    def __str__(self) -> str:
        return f"{self.employee} {self.leave_type} {self.year}"
