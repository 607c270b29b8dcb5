"""Tells organisers and invitees what became of their meetings: once for each act, also for a series."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple

from django.contrib.auth.models import User
from django.utils.timezone import localtime
from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

from meetingrooms.bookings.recurrence import pattern_text
from meetingrooms.calendars.mailed import mailed_event
from meetingrooms.models import Booking, Invitation
from meetingrooms.wording import places, title_of
from officeportal.core.roles import name_of
from officeportal.core.text import labelled, one_line
from officeportal.notifications.kinds import declare_kind
from officeportal.notifications.sending import mark_outdated, notify

INVITED = declare_kind("meetingInvited", _("I am invited to a meeting, or a room is booked for me"), mailed_event)
CHANGED = declare_kind("meetingChanged", _("Someone changes a meeting of mine"), mailed_event)
CANCELLED = declare_kind("meetingCancelled", _("A meeting of mine is cancelled, or its room released"), mailed_event)
ANSWERED = declare_kind("meetingAnswered", _("An invitee declines my meeting, or will come after all"))
CHECK_IN_DUE = declare_kind("checkInDue", _("It is time to check in to a meeting"))


class Edit(NamedTuple):
    """A booking before and after an act, each with its invitees loaded. A new one has no before."""

    old: Booking | None
    new: Booking


@dataclass
class _News:
    """What an act means to one person, for one series or single meeting."""

    added: list[Booking] = field(default_factory=list)
    changed: list[tuple[Booking, Booking]] = field(default_factory=list)
    # As they were, since someone who is no longer invited may not see what they have become.
    lost: list[Booking] = field(default_factory=list)
    is_cancelled: bool = False

    def note(self, old: Booking | None, new: Booking | None) -> None:
        """Each is None if the meeting was, or is, not theirs."""
        if old and new:
            self.changed.append((old, new))
        elif new:
            self.added.append(new)
        elif old:
            self.lost.append(old)

    @property
    def meetings(self) -> list[Booking]:
        return [*(new for _old, new in self.changed), *self.added, *self.lost]

    @property
    def key(self) -> tuple[tuple[int, ...], int, int]:
        return tuple(each.pk for each in self.meetings), len(self.changed), len(self.added)

    @property
    def kind(self) -> str:
        if self.changed or (self.added and self.lost):
            return CHANGED
        return INVITED if self.added else CANCELLED

    def lines(self) -> Iterator[str]:
        moved = [(old, new) for old, new in self.changed if old.place != new.place]
        if self.kind != CHANGED:
            yield from places(self.meetings)
            yield pattern_text(self.added[0]) if self.added[1:] else ""
            return
        yield from _labelled(_("Now"), places(new for _old, new in self.changed))
        yield from _labelled(_("Before"), places(old for old, _new in moved))
        renamed = (old.subject for old, new in self.changed if old.subject != new.subject)
        yield from _labelled(_("Former subject"), dict.fromkeys(filter(None, renamed)))
        yield from _labelled(_("Added"), places(self.added))
        yield from _labelled(_("Cancelled"), places(self.lost))


def announce(
    actor: User, edits: Sequence[Edit], reason: StrOrPromise = "", *, invitees_hear_reason: bool = True
) -> None:
    _tell_organizers(actor, edits, reason)
    _tell_invitees(actor, edits, reason if invitees_hear_reason else "", names_actor=invitees_hear_reason)
    mark_outdated(CHECK_IN_DUE, [new.path for old, new in edits if old and old.watched_at and not _is_watched(new)])


def announce_answer(actor: User, edits: Sequence[Edit], *, declined: bool) -> None:
    meetings = [new for _old, new in edits]
    title = _("%(person)s declined: %(subject)s") if declined else _("%(person)s will come after all: %(subject)s")

    def word() -> str:
        return _text([title % {"person": name_of(actor), "subject": _subject(meetings[0])}, *places(meetings)])

    notify(actor, [meetings[0].organizer], ANSWERED, word, meetings[0].path)
    _tell_invitees(actor, edits, "", names_actor=True)


def ask_for_check_in(actor: User, booking: Booking) -> None:
    def word() -> str:
        deadline = _("Unless someone checks in by %(time)s, the room is released.")
        return _text(
            [
                _("Check in: %(subject)s") % {"subject": _subject(booking)},
                *places([booking]),
                deadline % {"time": f"{localtime(booking.check_in_by):%H:%M}"},
            ]
        )

    notify(actor, [booking.organizer, *_attending(booking)], CHECK_IN_DUE, word, booking.path)


def _is_watched(booking: Booking) -> bool:
    return bool(booking.watched_at) and not booking.cancelled_at


def _live(booking: Booking | None) -> Booking | None:
    return booking if booking and not booking.cancelled_at else None


def _attending(booking: Booking | None) -> dict[User, Invitation]:
    invitees = booking.invitees if booking and not booking.cancelled_at else []
    return {each.employee.user: each for each in invitees if not each.is_declined}


def _differs_for_invitees(old: Booking | None, new: Booking) -> bool:
    return old is None or (old.place, old.subject) != (new.place, new.subject)


def _tell_organizers(actor: User, edits: Sequence[Edit], reason: StrOrPromise) -> None:
    by_series: defaultdict[object, _News] = defaultdict(_News)
    for old, new in edits:
        if new.organizer_id != actor.pk:
            by_series[new.series or new.pk].note(_live(old), _live(new))
    for news in by_series.values():
        first = news.meetings[0]
        titles = {INVITED: _("Booked for you: %(subject)s"), CANCELLED: _("Booking cancelled: %(subject)s")}
        word = partial(_word, titles.get(news.kind, _("Booking changed: %(subject)s")), news, actor, reason)
        notify(actor, [first.organizer], news.kind, word, first.path)


def _tell_invitees(actor: User, edits: Sequence[Edit], reason: StrOrPromise, *, names_actor: bool) -> None:
    by_person: defaultdict[tuple[User, str], _News] = defaultdict(_News)
    for old, new in edits:
        before, after, differs = _attending(old), _attending(new), _differs_for_invitees(old, new)
        for user, invitation in (before | after).items():
            if differs or (user in before) != (user in after):
                news = by_person[user, invitation.event]
                news.note(old if user in before else None, new if user in after else None)
                news.is_cancelled |= bool(new.cancelled_at)
    # Most hear the same, which is then worded once.
    groups: dict[object, tuple[_News, str, list[User]]] = {}
    for (user, event), news in by_person.items():
        groups.setdefault((news.key, event), (news, event, []))[2].append(user)
    for news, event, users in groups.values():
        lost = _("Meeting cancelled: %(subject)s") if news.is_cancelled else _("Off your calendar: %(subject)s")
        title = {INVITED: _("Invitation: %(subject)s"), CANCELLED: lost}.get(
            news.kind, _("Meeting changed: %(subject)s")
        )
        word = partial(_word, title, news, actor if names_actor else None, reason)
        notify(actor, users, news.kind, word, news.meetings[0].path, event=event)


def _word(title: StrOrPromise, news: _News, actor: User | None, reason: StrOrPromise) -> str:
    first = news.meetings[0]
    by_another = [name_of(actor)] if actor and actor.pk not in (None, first.organizer_id) else []
    return _text(
        [
            title % {"subject": _subject(first)},
            *news.lines(),
            *_labelled(_("Organiser"), [first.organizer_name]),
            *_labelled(_("Done by"), by_another),
            *_labelled(_("Reason"), [str(reason)] if reason else []),
        ]
    )


def _subject(booking: Booking) -> str:
    return title_of(booking.subject, private=False)


def _labelled(label: StrOrPromise, values: Iterable[str]) -> Iterator[str]:
    return (labelled(label, value) for value in values)


def _text(lines: Iterable[str]) -> str:
    return "\n".join(one_line(line) for line in lines if line)
