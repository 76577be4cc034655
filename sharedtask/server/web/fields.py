"""Fields and forms that several pages have."""

from typing import Any

from django import forms
from django.conf import settings
from django.contrib.auth.password_validation import validate_password

from sharedtask.server.records.models import LONGEST_NAME, Account
from sharedtask.server.web.page import Form

LONGEST_PASSWORD = 1_000
LONGEST_TEXT = 10_000


def name_field(label: str, help_text: str = "", autocomplete: str = "off") -> forms.CharField:
    widget = forms.TextInput({"autocomplete": autocomplete, "autocapitalize": "none", "dir": "auto"})
    return forms.CharField(label=label, max_length=LONGEST_NAME, help_text=help_text, widget=widget)


def password_field(label: str, autocomplete: str, help_text: str = "") -> forms.CharField:
    widget = forms.PasswordInput({"autocomplete": autocomplete})
    return forms.CharField(label=label, max_length=LONGEST_PASSWORD, strip=False, help_text=help_text, widget=widget)


def text_field(label: str, help_text: str, *, required: bool) -> forms.CharField:
    widget = forms.Textarea({"rows": 5, "dir": "auto"})
    return forms.CharField(label=label, max_length=LONGEST_TEXT, help_text=help_text, required=required, widget=widget)


def terms_field() -> forms.BooleanField:
    return forms.BooleanField(label="I accept the terms", error_messages={"required": "Accept the terms to take part."})


class NewPassword(Form):
    """`owner` is the name of the account, unless the form asks for that too."""

    button = "Set the password"
    password = password_field(
        "New password", "new-password", f"At least {settings.SHORTEST_PASSWORD} characters, and not a common one."
    )

    def __init__(self, *arguments: Any, owner: str = "", **options: Any) -> None:
        super().__init__(*arguments, **options)
        self.owner = owner

    def clean_password(self) -> str:
        password: str = self.cleaned_data["password"]
        validate_password(password, Account(name=self.cleaned_data.get("username", self.owner)))
        return password


class NewAccount(NewPassword):
    button = "Create the account"
    blamed = "username"
    field_order = ("username", "password")
    username = name_field("Your name", "You log in with it. No e-mail address is needed.", "username")

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self.fields["password"].label = "Password"


def with_terms(form: type[Form], terms: str) -> type[Form]:
    """The form with a box to tick, if there are terms."""
    if not terms:
        return form
    return type(form.__name__, (form,), {"terms": terms_field()})
