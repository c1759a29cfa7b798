from typing import Any

from django import forms
from django.core import signing
from django.core.exceptions import ValidationError
from django.utils.translation import gettext_lazy as _

from readinggroup.accounts.models import NAME_LENGTH

from .entries import MAX_SIZE, Roster
from .reading import clean_domain, read_roster


class PasteForm(forms.Form):
    text = forms.CharField(
        label=_("Paste names and addresses"),
        help_text=_("A mail’s To line, columns from a sheet, or one person to a line."),
        required=False,
        strip=False,
        widget=forms.Textarea(
            {"rows": 8, "autofocus": True, "placeholder": "Zoë Lind <zoe@example.org>, …"}
        ),
    )
    file = forms.FileField(
        label=_("Or upload a list"),
        help_text=_("CSV or Excel, as your course system, contacts or mailing list exports it."),
        required=False,
    )

    def clean(self) -> dict[str, Any]:
        from .files import text_of_file  # Slow to load, and seldom needed.

        text, file = self.cleaned_data.get("text", ""), self.cleaned_data.get("file")
        if file and text.strip():
            raise ValidationError(_("Paste a list or upload one, not both at once."))
        return {"text": text_of_file(file.read(MAX_SIZE + 1)) if file else text}


class PreviewForm(forms.Form):
    """Carries the list from preview to confirmation, so that the site keeps none of it."""

    packed = forms.CharField(widget=forms.HiddenInput)
    domain = forms.CharField(
        label=_("Domain of the addresses"),
        help_text=_("With example.edu, the login zlind becomes zlind@example.edu."),
        required=False,
        max_length=200,
    )

    @classmethod
    def of(cls, text: str) -> "PreviewForm":
        return cls({"packed": signing.dumps(text, salt="roster", compress=True)})

    def clean_domain(self) -> str:
        return clean_domain(self.cleaned_data["domain"])

    def roster(self) -> Roster:
        """Read without the domain if that is wrong, so that the preview can ask for it again."""
        try:
            text = signing.loads(self.data.get("packed", ""), salt="roster")
        except signing.BadSignature:
            raise ValidationError(_("The list was damaged on its way. Give it again.")) from None
        return read_roster(text, domain=self.cleaned_data["domain"] if self.is_valid() else "")


class PlaceForm(forms.Form):
    name = forms.CharField(label=_("Name"), max_length=NAME_LENGTH)
    email = forms.EmailField(label=_("Address"))
