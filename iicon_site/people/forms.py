from typing import Any

from django import forms
from django.contrib.auth.models import User
from django.db import transaction

from crawling.models import Source
from iicon_site.roles import ROLES, give_role, role_of
from picks.models import Desk

ROLE_LABELS = {
    "editor": "Editor: picks comments at the desk",
    "annotator": "Annotator: labels test sets, and sees no scores",
    "admin": "Admin: does everything, and manages sources, people and models",
}


class PersonForm(forms.ModelForm):  # type: ignore[type-arg]
    role = forms.ChoiceField(
        choices=[(role, ROLE_LABELS[role]) for role in ROLES], widget=forms.RadioSelect
    )
    sources = forms.ModelMultipleChoiceField(
        Source.objects.order_by("name"),
        label="Limit an editor to these sources",
        help_text="With none ticked, they work on every source.",
        required=False,
        widget=forms.CheckboxSelectMultiple,
    )

    class Meta:
        model = User
        fields = ("username", "is_active")
        labels = {"is_active": "May log in"}
        help_texts = {"username": "Letters, digits and @ . + - _"}

    def __init__(self, data: Any, *, instance: User, admin: User) -> None:
        super().__init__(data, instance=instance, label_suffix="")
        if instance.pk is None:
            del self.fields["is_active"]
            return
        self.initial["role"] = role_of(instance)
        self.initial["sources"] = instance.desk.sources.all() if hasattr(instance, "desk") else []
        if instance == admin:
            # So there is always an admin left.
            self.fields["role"].disabled = self.fields["is_active"].disabled = True

    @transaction.atomic
    def save(self, commit: bool = True) -> User:
        person, sources = self.instance, self.cleaned_data["sources"]
        if person.pk is None:
            person.set_unusable_password()
        give_role(person, self.cleaned_data["role"])
        desk, _ = Desk.objects.update_or_create(
            editor=person, defaults={"is_limited": bool(sources)}
        )
        desk.sources.set(sources)
        return person
