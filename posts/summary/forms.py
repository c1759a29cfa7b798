from django import forms
from django.utils.translation import gettext_lazy as _


class PartForm(forms.Form):
    text = forms.CharField(
        label=_("Your wording"),
        required=False,
        widget=forms.Textarea(attrs={"rows": 10, "autofocus": True, "dir": "auto"}),
        help_text=_("Markdown and $maths$ work here."),
    )
    seen = forms.CharField(widget=forms.HiddenInput, required=False)
