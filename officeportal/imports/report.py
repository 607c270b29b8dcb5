"""What an import did, or would do."""

from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from attendance.bulk import NotedOutcome, Outcome
from officeportal.core.errors import PortalError

KINDS = {
    "employees": gettext_lazy("Employees"),
    "departments": gettext_lazy("Departments"),
    "shifts": gettext_lazy("Shifts"),
    "groups": gettext_lazy("Attendance groups"),
    "memberships": gettext_lazy("Group members"),
    "rota": gettext_lazy("Rota days"),
    "punches": gettext_lazy("Punches"),
    "leaveTypes": gettext_lazy("Leave types"),
    "requests": gettext_lazy("Requests"),
    "balances": gettext_lazy("Leave balances"),
    "rooms": gettext_lazy("Rooms"),
    "flows": gettext_lazy("Approval flows"),
}
LAYOUTS = {
    "shifts": gettext_lazy("Shifts"),
    "groups": gettext_lazy("Attendance groups"),
    "roster": gettext_lazy("Roster"),
    "rota": gettext_lazy("Rota"),
    "rotaGrid": gettext_lazy("Rota grid"),
    "punches": gettext_lazy("Punches"),
    "requests": gettext_lazy("Requests"),
    "balances": gettext_lazy("Leave balances"),
    "rooms": gettext_lazy("Rooms"),
    "flows": gettext_lazy("Approval flows"),
    "clockLog": gettext_lazy("Clock log"),
    "clockReport": gettext_lazy("Clock report"),
    "dingtalk": gettext_lazy("DingTalk report"),
    "dingtalkApprovals": gettext_lazy("DingTalk approvals"),
    "wecom": gettext_lazy("WeCom report"),
}
_LONGEST_REASON = 400


def _printable(line: str) -> str:
    """A line quotes cells, which must not reach a terminal as control codes."""
    return line if line.isprintable() else "".join(letter if letter.isprintable() else "?" for letter in line)


class Place(NamedTuple):
    sheet: str
    row: int


class SkippedRow(NamedTuple):
    sheet: str
    row: int
    reason: str

    def __str__(self) -> str:
        return _("%(sheet)s, row %(row)d: %(reason)s") % self._asdict()


@dataclass
class ImportReport:
    layouts: list[str] = field(default_factory=list)
    counts: Counter[tuple[str, str]] = field(default_factory=Counter)
    skipped: list[SkippedRow] = field(default_factory=list)
    # The old and new values of what is updated.
    changes: list[str] = field(default_factory=list)
    # Where the file differs from what HR has set, which stays.
    differences: list[str] = field(default_factory=list)
    # What was left unread, and what HR still has to set.
    notes: list[str] = field(default_factory=list)
    # Why nothing was imported.
    error: str = ""

    def skip(self, place: Place, reason: str) -> None:
        if len(reason) > _LONGEST_REASON:
            reason = f"{reason[: _LONGEST_REASON // 2]}…{reason[-_LONGEST_REASON // 2 :]}"
        self.skipped.append(SkippedRow(*place, _printable(reason)))

    def note_unread(self, sheet: str, headings: list[str]) -> None:
        if headings:
            self.notes.append(
                _("These columns of “%(sheet)s” were not read: %(columns)s.")
                % {"sheet": sheet, "columns": ", ".join(heading[:40] for heading in headings[:30])}
            )

    @contextmanager
    def skipping(self, place: Place) -> Iterator[None]:
        """A refusal inside it skips the row."""
        try:
            yield
        except PortalError as refusal:
            self.skip(place, refusal.message)

    def record(self, kind: str, places: Iterable[Place], outcomes: Iterable[Outcome]) -> None:
        for place, outcome in zip(places, outcomes, strict=True):
            if isinstance(outcome, PortalError):
                self.skip(place, outcome.message)
            else:
                self.counts[kind, str(outcome)] += 1
                if isinstance(outcome, NotedOutcome):
                    (self.differences if outcome == "unchanged" else self.changes).append(outcome.note)

    def total(self, outcome: str) -> int:
        return sum(self.counts[kind, outcome] for kind in KINDS)

    def as_json(self, most: int | None = None) -> dict[str, Any]:
        """`most` cuts the long lists short."""
        return {
            "layout": "+".join(self.layouts) or None,
            "created": {kind: self.counts[kind, "created"] for kind in KINDS},
            "updated": self.total("updated"),
            "unchanged": self.total("unchanged"),
            "skipped": [row._asdict() for row in self.skipped[:most]],
            "skippedTotal": len(self.skipped),
            "updatedByKind": {kind: self.counts[kind, "updated"] for kind in KINDS},
            "unchangedByKind": {kind: self.counts[kind, "unchanged"] for kind in KINDS},
            "changes": list(map(_printable, self.changes[:most])),
            "changesTotal": len(self.changes),
            "differences": list(map(_printable, self.differences[:most])),
            "differencesTotal": len(self.differences),
            "notes": self.notes,
            "error": self.error or None,
        }


def layout_name(layout: str) -> str:
    return " + ".join(str(LAYOUTS[part]) for part in layout.split("+") if part)


def count_rows(result: dict[str, Any]) -> list[tuple[str, int, int, int]]:
    """Added, changed and unchanged, for each kind of record that a report's JSON has any of."""
    columns = (result["created"], result["updatedByKind"], result["unchangedByKind"])
    return [
        (str(name), columns[0][kind], columns[1][kind], columns[2][kind])
        for kind, name in KINDS.items()
        # A run of an earlier release lacks the newer kinds.
        if any(column.get(kind) for column in columns)
    ]
