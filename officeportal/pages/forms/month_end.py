from django import forms
from django.utils.translation import gettext_lazy as _


class ClosingForm(forms.Form):
    force = forms.BooleanField(label=_("Reject this month's requests that still wait"), required=False)


class DisputeForm(forms.Form):
    comment = forms.CharField(
        label=_("What is wrong?"),
        max_length=500,
        widget=forms.Textarea({"rows": 3, "autofocus": True}),
        help_text=_("Name the days. Only you and HR can read this."),
    )
