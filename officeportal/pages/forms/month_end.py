from django import forms
from django.utils.translation import gettext_lazy as _


class ClosingForm(forms.Form):
    force = forms.BooleanField(label=_("Reject this month's requests that still wait"), required=False)
