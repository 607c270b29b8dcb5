import secrets
from collections.abc import Iterable
from datetime import date, datetime, time, timedelta
from datetime import date as Date

from django.conf import settings
from django.contrib.auth.models import User
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.db.models import F, Q
from django.db.models.functions import Upper
from django.urls import reverse
from django.utils import timezone
from django.utils.functional import cached_property
from django.utils.translation import gettext_lazy as _
from simple_history.models import HistoricalRecords

from meetingrooms import equipment
from meetingrooms.spans import DAY, ClockSpan, clock_of, minute_of_day, moment_on, now
from officeportal.company.access import employee_of
from officeportal.company.models import Employee
from officeportal.core.addresses import absolute_url
from officeportal.core.history import Attributed
from officeportal.core.notation import format_moment

MOST_PEOPLE = 100_000
CHECK_IN_OPENS = timedelta(minutes=10)
_HEAD_COUNT = [MinValueValidator(1), MaxValueValidator(MOST_PEOPLE)]


class Room(models.Model):
    code = models.CharField(_("room ID"), max_length=64)
    name = models.CharField(_("name"), max_length=100, blank=True)
    capacity = models.PositiveIntegerField(_("capacity"), validators=_HEAD_COUNT)
    equipment = models.CharField(
        _("equipment"), max_length=500, blank=True, help_text=_("Separated by commas, in Chinese or English.")
    )
    opens_at = models.TimeField(_("opens at"), default=time(8))
    closes_at = models.TimeField(_("closes at"), default=time(22), help_text=_("00:00 is the end of the day."))
    horizon_days = models.PositiveIntegerField(
        _("days ahead that it can be booked"), default=366, validators=[MaxValueValidator(1100)]
    )
    buffer_minutes = models.PositiveIntegerField(
        _("minutes kept free between meetings"), default=0, validators=[MaxValueValidator(240)]
    )
    check_in_minutes = models.PositiveIntegerField(
        _("minutes allowed for check-in"),
        null=True,
        blank=True,
        validators=[MinValueValidator(1), MaxValueValidator(120)],
        help_text=_("A booking is released if nobody has checked in so long after its start. Empty asks for none."),
    )
    is_active = models.BooleanField(_("in use"), default=True, help_text=_("Off retires the room and keeps its past."))
    history = HistoricalRecords()

    class Meta:
        ordering = ["code"]
        verbose_name = _("room")
        verbose_name_plural = _("rooms")
        constraints = [
            models.UniqueConstraint(
                Upper("code"), name="room_code_unique", violation_error_message=_("This room ID is taken.")
            )
        ]

    def __str__(self) -> str:
        return self.name if self.code in self.name else f"{self.code} {self.name}".strip()

    @property
    def hours(self) -> ClockSpan:
        return ClockSpan.between(self.opens_at, self.closes_at)

    @property
    def equipment_items(self) -> list[str]:
        return self.equipment.split(", ") if self.equipment else []

    @property
    def equipment_labels(self) -> list[str]:
        return [equipment.label(item) for item in self.equipment_items]


class Closure(models.Model):
    room = models.ForeignKey(
        Room,
        models.CASCADE,
        null=True,
        blank=True,
        related_name="closures",
        verbose_name=_("room"),
        help_text=_("Leave it empty to close every room."),
    )
    start = models.DateTimeField(_("closed from"))
    end = models.DateTimeField(_("closed until"), db_index=True)
    reason = models.CharField(_("reason"), max_length=200, blank=True, help_text=_("Everyone can read it."))
    # Consent for one save. `save_closure` never stores it as true, nor trusts it where an earlier release did.
    cancels_bookings = models.BooleanField(_("cancel the bookings in its way"), default=False)
    history = HistoricalRecords()

    class Meta:
        ordering = ["-start"]
        verbose_name = _("room closure")
        verbose_name_plural = _("room closures")

    def __str__(self) -> str:
        room = self.room or _("All rooms")
        return f"{room} {format_moment(self.start)} – {format_moment(self.end)}"

    def span_on(self, day: date) -> ClockSpan | None:
        start, end = (_minute_on(day, moment) for moment in (self.start, self.end))
        return ClockSpan(start, end) if start < end else None


def _minute_on(day: date, moment: datetime) -> int:
    local = timezone.localtime(moment)
    return min(max((local.date() - day).days * DAY + minute_of_day(local.time()), 0), DAY)


class BookingQuerySet(models.QuerySet["Booking"]):
    def live(self) -> "BookingQuerySet":
        return self.filter(cancelled_at=None)

    def coming(self) -> "BookingQuerySet":
        """Live and not over yet."""
        today, minute = now()
        return self.live().filter(
            Q(date__gt=today) | Q(end_time__gt=clock_of(minute)) | Q(end_time=time()), date__gte=today
        )

    def attended_by(self, user: User) -> "BookingQuerySet":
        """Those that they organise, or are invited to and have not declined."""
        return self.filter(Q(organizer=user) | Q(pk__in=Invitation.objects.attended_by(user).values("booking")))

    def open_for_check_in(self) -> "BookingQuerySet":
        """As `Booking.is_open_for_check_in`."""
        soon = timezone.localtime(timezone.now() + CHECK_IN_OPENS)
        return self.coming().filter(
            Q(date__lt=soon.date()) | Q(start_time__lte=soon.time()),
            date__lte=soon.date(),
            checked_in_at=None,
            room__check_in_minutes__isnull=False,
        )


class Booking(Attributed):
    """One meeting, on the company's wall clock. The database keeps live ones apart: see migration 0002."""

    class CancelledAs(models.TextChoices):
        NO_SHOW = "noShow", _("Nobody checked in")
        # Its series no longer has the date, so a longer series may book that again.
        DROPPED = "dropped", _("Dropped from the series")

    room = models.ForeignKey(Room, models.PROTECT, related_name="bookings", db_index=False, verbose_name=_("room"))
    date = models.DateField(_("date"), db_index=True)
    start_time = models.TimeField(_("start time"))
    end_time = models.TimeField(_("end time"), help_text=_("00:00 is the end of the day."))
    subject = models.CharField(_("subject"), max_length=500, blank=True)
    attendees = models.PositiveIntegerField(_("attendees"), null=True, blank=True, validators=_HEAD_COUNT)
    private = models.BooleanField(_("private"), default=False, help_text=_("Others see only that the time is taken."))
    # A user rather than an employee, because a superuser needs no employee record.
    organizer = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.PROTECT, related_name="bookings", db_index=False, verbose_name=_("organiser")
    )
    booked_by = models.ForeignKey(
        settings.AUTH_USER_MODEL,
        models.SET_NULL,
        null=True,
        editable=False,
        related_name="+",
        verbose_name=_("booked by"),
    )
    series = models.UUIDField(_("series"), null=True, editable=False, db_index=True)
    repeat = models.CharField(
        _("repeats"),
        max_length=20,
        blank=True,
        editable=False,
        choices=[
            ("daily", _("Every working day")),
            ("weekly", _("Every week")),
            ("biweekly", _("Every two weeks")),
            ("monthly", _("Every month")),
            ("monthlyByWeekday", _("Every month, on the same weekday")),
        ],
    )
    # Of a series on chosen weekdays, their numbers from Monday's 0, such as “13”.
    weekdays = models.CharField(_("weekdays"), max_length=7, blank=True, editable=False)
    # The date that its series gives it, if it was moved alone to another.
    moved_from = models.DateField(_("moved from"), null=True, editable=False)
    checked_in_at = models.DateTimeField(_("checked in at"), null=True, editable=False)
    # When the job that watches check-ins first saw it, and when that job is to release it. With no deadline, it stays.
    watched_at = models.DateTimeField(null=True, editable=False)
    check_in_by = models.DateTimeField(null=True, editable=False)
    # Calendars take the copy of an event with the highest revision.
    revision = models.PositiveIntegerField(_("revision"), default=0, editable=False)
    created_at = models.DateTimeField(_("booked at"), auto_now_add=True)
    updated_at = models.DateTimeField(_("changed at"), auto_now=True)
    cancelled_at = models.DateTimeField(_("cancelled at"), null=True, editable=False)
    cancelled_as = models.CharField(_("cancelled as"), max_length=10, blank=True, editable=False, choices=CancelledAs)
    # HR reads the history, and a subject may be private or become so.
    history = HistoricalRecords(excluded_fields=["subject", "revision", "updated_at", "watched_at", "check_in_by"])

    objects = BookingQuerySet.as_manager()

    class Meta:
        ordering = ["date", "start_time", "pk"]
        verbose_name = _("booking")
        verbose_name_plural = _("bookings")
        indexes = [models.Index(fields=["room", "date"]), models.Index(fields=["organizer", "date"])]
        constraints = [
            models.CheckConstraint(
                condition=Q(start_time__lt=F("end_time")) | Q(end_time=time()),
                name="booking_ends_after_start",
                violation_error_message=_("The end time must be after the start time, on the same day."),
            )
        ]

    def __str__(self) -> str:
        return f"{self.room.code} {self.date} {self.span}"

    @property
    def span(self) -> ClockSpan:
        return ClockSpan.between(self.start_time, self.end_time)

    @property
    def place(self) -> tuple[Room, Date, ClockSpan]:
        return self.room, self.date, self.span

    @property
    def starts_at(self) -> datetime:
        return moment_on(self.date, self.span.start)

    @property
    def ends_at(self) -> datetime:
        return moment_on(self.date, self.span.end)

    @property
    def series_date(self) -> Date:
        return self.moved_from or self.date

    @property
    def weekday_numbers(self) -> list[int]:
        return list(map(int, self.weekdays))

    @weekday_numbers.setter
    def weekday_numbers(self, numbers: Iterable[int]) -> None:
        self.weekdays = "".join(map(str, sorted(set(numbers))))

    @property
    def path(self) -> str:
        return reverse("pages:meeting", args=[self.pk])

    @cached_property
    def invitees(self) -> list["Invitation"]:
        """Those who declined too. A prefetch can fill only Django's own kind of cached property."""
        return list(self.invitations.current()) if self.pk else []

    @cached_property
    def organizer_name(self) -> str:
        employee = employee_of(self.organizer)
        return employee.name if employee else self.organizer.username

    @cached_property
    def organizer_code(self) -> str:
        employee = employee_of(self.organizer)
        return employee.code if employee else ""

    @property
    def is_over(self) -> bool:
        return (self.date, self.span.end) <= now()

    @property
    def is_coming(self) -> bool:
        return not (self.cancelled_at or self.is_over)

    @property
    def awaits_check_in(self) -> bool:
        return bool(self.room.check_in_minutes) and self.is_coming and not self.checked_in_at

    @property
    def is_open_for_check_in(self) -> bool:
        return self.awaits_check_in and self.starts_at - CHECK_IN_OPENS <= timezone.now()


class InvitationQuerySet(models.QuerySet["Invitation"]):
    def current(self) -> "InvitationQuerySet":
        return self.exclude(status=Invitation.Status.REMOVED).select_related("employee__user")

    def attended_by(self, user: User) -> "InvitationQuerySet":
        return self.filter(employee__user=user, status=Invitation.Status.INVITED)


class Invitation(models.Model):
    class Status(models.TextChoices):
        INVITED = "invited"
        DECLINED = "declined"
        # The row stays, so that the event can be cancelled in their calendar.
        REMOVED = "removed"

    booking = models.ForeignKey(Booking, models.CASCADE, related_name="invitations", db_index=False)
    employee = models.ForeignKey(Employee, models.CASCADE, related_name="+", verbose_name=_("employee"))
    status = models.CharField(max_length=10, choices=Status, default=Status.INVITED)
    # The UID under which mail carries it. A series shares one, and it never changes.
    event = models.CharField(max_length=100, db_index=True)

    objects = InvitationQuerySet.as_manager()

    class Meta:
        ordering = ["pk"]
        verbose_name = _("meeting invitation")
        verbose_name_plural = _("meeting invitations")
        default_permissions = ()
        constraints = [models.UniqueConstraint(fields=["booking", "employee"], name="invited_once")]

    def __str__(self) -> str:
        return f"{self.employee} #{self.booking_id}"

    @property
    def is_declined(self) -> bool:
        return self.status == Invitation.Status.DECLINED


def new_secret() -> str:
    return secrets.token_urlsafe(32)


class Feed(models.Model):
    """A secret calendar address: of one room or, with no room, of its owner's bookings."""

    owner = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.CASCADE, related_name="room_feeds", verbose_name=_("owner")
    )
    room = models.ForeignKey(Room, models.CASCADE, null=True, related_name="feeds", verbose_name=_("room"))
    secret = models.CharField(max_length=43, unique=True, default=new_secret, editable=False)
    created_at = models.DateTimeField(_("created at"), auto_now_add=True)

    class Meta:
        ordering = ["pk"]
        verbose_name = _("calendar feed")
        verbose_name_plural = _("calendar feeds")

    def __str__(self) -> str:
        return str(self.room or _("My meeting room bookings"))

    @property
    def url(self) -> str:
        return absolute_url(reverse("room-feed", args=[self.secret]))


def default_language() -> str:
    return settings.LANGUAGE_CODE


class Sign(models.Model):
    """The secret address of a tablet at a room's door."""

    room = models.ForeignKey(Room, models.CASCADE, related_name="signs", verbose_name=_("room"))
    language = models.CharField(
        _("language"),
        max_length=10,
        choices=[("zh-hans", _("Chinese")), ("en", _("English"))],
        default=default_language,
    )
    secret = models.CharField(max_length=43, unique=True, default=new_secret, editable=False)
    created_at = models.DateTimeField(_("created at"), auto_now_add=True)

    class Meta:
        ordering = ["pk"]
        verbose_name = _("door sign")
        verbose_name_plural = _("door signs")

    def __str__(self) -> str:
        return str(self.room)

    @property
    def url(self) -> str:
        return absolute_url(reverse("room-sign", args=[self.secret]))
