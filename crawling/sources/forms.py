import re
from collections.abc import Iterator
from typing import Any

import soupsieve
from cssselect import HTMLTranslator, SelectorError
from django import forms
from django.core.exceptions import ValidationError

from crawling.addresses import resolve, site_of
from crawling.formats.tables.columns import FIELDS, REQUIRED
from crawling.importing import source_of_site
from crawling.languages import language_code
from crawling.models import Source
from crawling.platforms.base import Option
from crawling.platforms.registry import PLATFORMS

NO_COMMENTS = "none"
OWNERSHIP = [
    ("True", "Ours: readers’ names are kept, and picks can be published"),
    ("False", "Watch only: no names are kept, and nothing is published"),
]


class AddressField(forms.CharField):
    def to_python(self, value: Any) -> str:
        typed = super().to_python(value) or ""
        address = resolve("", typed if "://" in typed else f"https://{typed}")
        if typed and (not address or " " in site_of(address)):
            raise ValidationError("Enter a web address, such as https://news.example/.")
        return address or ""


def ownership_field() -> forms.Field:
    return forms.TypedChoiceField(
        label="Whose is it?",
        choices=OWNERSHIP,
        coerce=lambda choice: choice == "True",
        widget=forms.RadioSelect,
        error_messages={"required": "Choose one."},
    )


class AddressForm(forms.Form):
    address = AddressField(
        label="Address of the home page, or of any article",
        widget=forms.TextInput({"placeholder": "https://", "autofocus": True, "inputmode": "url"}),
    )


class SourceForm(forms.ModelForm):  # type: ignore[type-arg]
    """Each platform's options are fields named `platform-option`."""

    address = AddressField(required=False, help_text="Leave it blank for a source of files only.")
    ours = ownership_field()
    language = forms.CharField(
        required=False, help_text="Such as en or de. If blank, it is detected for each thread."
    )
    first_depth = forms.IntegerField(label="Link depth, first crawl", min_value=0, max_value=50)
    later_depth = forms.IntegerField(label="Link depth, later", min_value=0, max_value=50)
    page_budget = forms.IntegerField(label="Most pages a crawl", min_value=1, max_value=1_000_000)
    interval_minutes = forms.IntegerField(
        label="Minutes between crawls", min_value=1, max_value=525_600
    )
    delay_seconds = forms.FloatField(label="Seconds between requests", min_value=0, max_value=60)
    platform = forms.ChoiceField(
        required=False,
        choices=[
            ("", "Find out while crawling"),
            *((name, platform.label) for name, platform in PLATFORMS.items()),
            (NO_COMMENTS, "Do not read comments"),
        ],
        widget=forms.RadioSelect,
    )

    class Meta:
        model = Source
        fields = (
            *("name", "address", "ours", "language", "lists", "url_pattern", "render"),
            *("first_depth", "later_depth", "page_budget", "interval_minutes", "delay_seconds"),
            "platform",
        )
        labels = {
            "lists": "Feeds and sitemaps",
            "url_pattern": "Pattern of articles’ addresses",
            "render": "Run the pages’ scripts, in Chromium. For sites that are empty without them.",
        }
        help_texts = {
            "lists": "An address a line.",
            "url_pattern": "A regular expression, such as /20\\d\\d/. If blank, articles are "
            "recognised by how they look.",
        }
        widgets = {"lists": forms.Textarea({"rows": 3, "wrap": "off"})}

    def __init__(self, data: Any = None, *, instance: Source) -> None:
        super().__init__(data, instance=instance, label_suffix="")
        if instance.pk is None:
            del self.initial["ours"]
        self._saved = (instance.platform, instance.platform_settings.get("api"), instance.secrets)
        for name, platform in PLATFORMS.items():
            is_chosen = name == instance.platform
            for option in platform.options:
                is_saved = is_chosen and option.name in self._saved[2]
                self.fields[f"{name}-{option.name}"] = _field_for(option, is_saved)
                if is_chosen and option.kind != "secret":
                    self.initial[f"{name}-{option.name}"] = instance.platform_settings.get(
                        option.name
                    )

    def platforms(self) -> Iterator[tuple[Any, list[forms.BoundField]]]:
        """Each radio button, with the fields that go with it."""
        for button in self["platform"]:
            prefix = f"{button.data['value']}-"
            yield button, [self[name] for name in self.fields if name.startswith(prefix)]

    def clean_address(self) -> str:
        address = self.cleaned_data["address"]
        other = source_of_site(site_of(address)) if address else None
        if other and other.address and other.pk != self.instance.pk:
            raise ValidationError(f"The source “{other}” already crawls this site.")
        return address

    def clean_language(self) -> str:
        try:
            return language_code(self.cleaned_data["language"])
        except ValueError as error:
            raise ValidationError(f"{error}.") from None

    def clean_lists(self) -> str:
        return "\n".join(map(AddressField().clean, self.cleaned_data["lists"].split()))

    def clean_url_pattern(self) -> str:
        try:
            return re.compile(self.cleaned_data["url_pattern"]).pattern
        except (re.error, OverflowError) as error:
            raise ValidationError(f"This is not a regular expression: {error}.") from None

    def clean(self) -> dict[str, Any]:
        name = self.cleaned_data.get("platform", "")
        options = PLATFORMS[name].options if name in PLATFORMS else ()
        for field in [field for field in self.errors if "-" in field]:
            if not field.startswith(f"{name}-"):
                del self.errors[field]
        typed = {o: value for o in options if (value := self.cleaned_data.get(f"{name}-{o.name}"))}
        settings = {o.name: value for o, value in typed.items() if o.kind != "secret"}
        secrets = {o.name: value for o, value in typed.items() if o.kind == "secret"}
        platform, api, saved = self._saved
        # Or changing the address would be a way to have a saved secret sent anywhere.
        if (platform, api or None) == (name, settings.get("api")):
            secrets = saved | secrets
        elif platform == name:
            for option in saved.keys() - secrets.keys():
                self.add_error(f"{name}-{option}", "The address has changed, so enter this again.")
        self.instance.platform_settings, self.instance.secrets = settings, secrets
        return self.cleaned_data

    def ask_again_for_secrets(self) -> None:
        """For a form that is shown again: what was typed in those fields is never sent back."""
        for name, field in self.fields.items():
            if isinstance(field.widget, forms.PasswordInput) and self.data.get(name):
                self.add_error(name, "Enter this again.")


def _field_for(option: Option, is_saved: bool) -> forms.Field:
    common: dict[str, Any] = {"label": option.label, "help_text": option.help, "required": False}
    if option.kind == "secret":
        hint = "Saved. Type here only to replace it." if is_saved else ""
        widget = forms.PasswordInput({"autocomplete": "new-password", "placeholder": hint})
        return forms.CharField(widget=widget, max_length=4000, **common)
    kind = AddressField if option.kind == "address" else forms.CharField
    return kind(
        widget=forms.TextInput({"placeholder": option.default}),
        max_length=2000,
        validators=[_check_selector] if option.kind == "selector" else [],
        **common,
    )


def _check_selector(selector: str) -> None:
    try:
        soupsieve.compile(selector)
        HTMLTranslator().css_to_xpath(selector)
    except (soupsieve.SelectorSyntaxError, SelectorError, NotImplementedError):
        raise ValidationError("This is not a CSS selector that IICON understands.") from None


class _ManyFiles(forms.FileInput):
    allow_multiple_selected = True


class _FilesField(forms.FileField):
    def clean(self, data: Any, initial: Any = None) -> list[Any]:
        return [forms.FileField.clean(self, file) for file in data or [None]]


class UploadForm(forms.Form):
    exports = _FilesField(label="Files", widget=_ManyFiles)
    source = forms.ModelChoiceField(
        Source.objects.order_by("name"), required=False, empty_label="One for each article’s site"
    )
    ours = ownership_field()

    def clean(self) -> dict[str, Any]:
        source, ours = self.cleaned_data.get("source"), self.cleaned_data.get("ours")
        if source and source.ours and ours is False:
            self.add_error("ours", f"“{source}” is ours. To change that, edit the source.")
        return self.cleaned_data


class ColumnsForm(forms.Form):
    def __init__(self, data: Any, question: dict[str, Any]) -> None:
        super().__init__(data, label_suffix="")
        header = question["header"]
        # By name where that is enough, so that the answer also fits the upload's other files.
        values = [
            name if header.count(name) == 1 and name[:1].isalnum() else f"#{at + 1}"
            for at, name in enumerate(header)
        ]
        shown = [name or f"Column {at + 1}" for at, name in enumerate(header)]
        for key, field in FIELDS.items():
            guess = question["columns"].get(key, len(values))
            self.fields[key] = forms.ChoiceField(
                label=field.label,
                choices=[
                    ("", "Choose" if key in REQUIRED else "None"),
                    *zip(values, shown, strict=True),
                ],
                required=key in REQUIRED,
                initial=values[guess] if guess < len(values) else "",
            )
