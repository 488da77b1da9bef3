from datetime import date, datetime, time
from typing import Any

from django import forms
from django.core.validators import MaxValueValidator, MinValueValidator
from django.http import HttpRequest
from django.utils import timezone

from crawling.models import Source
from picks.desk.access import Rows, allowed


def _day(label: str) -> forms.DateField:
    return forms.DateField(
        label=label,
        required=False,
        widget=forms.DateInput({"type": "date"}),
        validators=[MinValueValidator(date(1900, 1, 1)), MaxValueValidator(date(2999, 1, 1))],
    )


class Filters(forms.Form):
    """By source and by the article's date, within what the editor may see."""

    source = forms.TypedChoiceField(required=False, coerce=int)
    since = _day("From")
    until = _day("To")

    def __init__(self, request: HttpRequest) -> None:
        super().__init__(request.GET, label_suffix="")
        self._request = request
        sources = allowed(request, Source.objects.order_by("name"), "pk").values_list("pk", "name")
        self.fields["source"].choices = [("", "All sources"), *sources]  # type: ignore[attr-defined]

    def apply(self, rows: Rows, to_article: str = "", dated: str = "") -> Rows:
        """`to_article` is the path from these rows to their article, such as `article__`."""
        if not self.is_valid():
            return rows.none()
        dated = dated or f"{to_article}dated"
        wanted: dict[str, Any] = {}
        if source := self.cleaned_data["source"]:
            wanted[f"{to_article}source"] = source
        for field, test, moment in (("since", "gte", time.min), ("until", "lte", time.max)):
            if day := self.cleaned_data[field]:
                wanted[f"{dated}__{test}"] = timezone.make_aware(datetime.combine(day, moment))
        return allowed(self._request, rows, f"{to_article}source").filter(**wanted)
