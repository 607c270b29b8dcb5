"""One balance: what was granted, what draws on it, and what lapses."""

from dataclasses import dataclass, field
from datetime import date
from fractions import Fraction

Dated = list[tuple[date, Fraction]]


def total(amounts: Dated) -> Fraction:
    return sum((amount for _day, amount in amounts), Fraction())


@dataclass(slots=True)
class Ledger:
    lasting: Fraction = Fraction()
    # Each with the last day on which it can be used.
    expiring: Dated = field(default_factory=list)
    used: Dated = field(default_factory=list)
    pending: Dated = field(default_factory=list)

    def unused_expiring(self) -> Dated:
        """Leave draws first on what expires first."""
        draws = self.used + self.pending
        drawn = Fraction()
        unused = []
        for last_day, amount in sorted(self.expiring):
            taken = min(amount, total([draw for draw in draws if draw[0] <= last_day]) - drawn)
            drawn += taken
            if taken < amount:
                unused.append((last_day, amount - taken))
        return unused

    def still_to_expire(self, today: date) -> Dated:
        return [unused for unused in self.unused_expiring() if unused[0] >= today]

    def entitled(self, today: date) -> Fraction:
        lapsed = [unused for unused in self.unused_expiring() if unused[0] < today]
        return self.lasting + total(self.expiring) - total(lapsed)

    def left(self, today: date) -> Fraction:
        return self.entitled(today) - total(self.used) - total(self.pending)

    @property
    def left_for_good(self) -> Fraction:
        """What is left once all that can expire has. Below zero, the balance is overdrawn."""
        return self.left(date.max)

    @property
    def spent(self) -> Fraction:
        """The leave that nothing expiring pays for."""
        return self.lasting - self.left_for_good
