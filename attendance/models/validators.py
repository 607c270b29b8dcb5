from datetime import date

from django.core.exceptions import ValidationError

from officeportal.core.notation import why_unusual_year


def plausible_year(when: date) -> None:
    if refusal := why_unusual_year(when.year, when.year):
        raise ValidationError(refusal)
