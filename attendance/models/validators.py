from datetime import date

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from officeportal.core.notation import FIRST_YEAR, LAST_YEAR


def plausible_year(when: date) -> None:
    if not FIRST_YEAR <= when.year <= LAST_YEAR:
        raise ValidationError(
            _("“%(text)s” is outside the years %(first)d to %(last)d.")
            % {"text": when.year, "first": FIRST_YEAR, "last": LAST_YEAR}
        )
