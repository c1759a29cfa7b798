from django import forms
from django.utils.translation import gettext_lazy as _

from readinggroup.forms import TouchedFieldsMixin
from readinggroup.zones import ZoneSelect, zone_choices

from .models import NAME_LENGTH, new_key

PASSWORD_LENGTH = 500


def name_field() -> forms.CharField:
    widget = forms.TextInput({"autocomplete": "name", "dir": "auto"})
    return forms.CharField(label=_("Your name"), max_length=NAME_LENGTH, widget=widget)


def address_field() -> forms.EmailField:
    widget = forms.EmailInput({"autocomplete": "username"})
    return forms.EmailField(label=_("Your mail address"), widget=widget)


def new_password_field(*, required: bool = True) -> forms.CharField:
    return forms.CharField(
        label=_("Choose a password") if required else _("Choose a password (optional)"),
        help_text=_("At least 8 characters.")
        if required
        else _("Without one, you sign in by a code that is mailed to you."),
        required=required,
        strip=False,
        max_length=PASSWORD_LENGTH,
        widget=forms.PasswordInput({"autocomplete": "new-password"}),
    )


class SignInForm(forms.Form):
    email = address_field()
    password = forms.CharField(
        label=_("Password"),
        required=False,
        strip=False,
        max_length=PASSWORD_LENGTH,
        widget=forms.PasswordInput({"autocomplete": "current-password"}),
    )


class CodeForm(forms.Form):
    code = forms.CharField(
        label=_("Code"),
        max_length=30,
        widget=forms.TextInput(
            {"autocomplete": "one-time-code", "inputmode": "numeric", "autofocus": True}
        ),
    )


class ProfileForm(TouchedFieldsMixin, forms.Form):
    name = name_field()
    time_zone = forms.ChoiceField(
        label=_("Show times in"),
        required=False,
        choices=lambda: [("", _("Each group’s own time zone")), *zone_choices()],
        widget=ZoneSelect,
    )


class PasswordForm(forms.Form):
    password = new_password_field()


class AddressForm(forms.Form):
    email = forms.EmailField(label=_("New address"))


class TokenForm(forms.Form):
    name = forms.CharField(label=_("What is it for?"), max_length=NAME_LENGTH)
    form_key = forms.CharField(
        initial=new_key, required=False, max_length=32, widget=forms.HiddenInput
    )
