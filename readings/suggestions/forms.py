from django import forms
from django.core.exceptions import ValidationError
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from ..papers.forms import PaperField
from .models import REASON_LENGTH

MAX_FILE_BYTES = 20 * 1024 * 1024


class SuggestionForm(forms.Form):
    paper = PaperField()
    reason = forms.CharField(label=_("Why read it?"), max_length=REASON_LENGTH, required=False)


class ImportForm(forms.Form):
    file = forms.FileField(
        label=_("A .bib or .ris file"),
        help_text=_("Up to 2,000 entries and 20 MB."),
        widget=forms.FileInput({"accept": ".bib,.bibtex,.ris,.enw,.nbib,.txt"}),
    )

    def clean_file(self) -> str:
        from readinggroup.decoding import encoding_of  # Slow to load, and seldom needed.

        file = self.cleaned_data["file"]
        if file.size > MAX_FILE_BYTES:
            raise ValidationError(gettext("That file is over 20 MB. Export it in parts."))
        content: bytes = file.read()
        return content.decode(encoding_of(content) or "utf-8", errors="replace")
