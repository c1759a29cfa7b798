from collections.abc import Iterable

from django import forms
from django.core import signing
from django.utils.translation import gettext_lazy as _

from .models import Quote

SALT = "posts.summary.forms"


def sealed(quotes: Iterable[Quote]) -> str:
    texts = [(quote.post_id, quote.text) for quote in quotes if quote.text]
    return signing.dumps(texts, salt=SALT, compress=True)


class PartForm(forms.Form):
    text = forms.CharField(
        label=_("Your wording"),
        required=False,
        widget=forms.Textarea(attrs={"rows": 10, "autofocus": True, "dir": "auto"}),
        help_text=_("Markdown and $maths$ work here."),
    )
    seen = forms.CharField(widget=forms.HiddenInput, required=False)
    # A part that was never saved has no other record of whose sentences the box began with.
    opened_with = forms.CharField(widget=forms.HiddenInput, required=False)

    def clean_opened_with(self) -> list[Quote]:
        try:
            texts = signing.loads(self.cleaned_data["opened_with"], salt=SALT)
        except signing.BadSignature:
            return []
        return [Quote(post_id=post_id, text=text) for post_id, text in texts]
