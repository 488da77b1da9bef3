"""Roles are groups over the apps' own permissions."""

import secrets
from typing import Any

from django.contrib.auth.models import Group, Permission, User
from django.db import transaction

ROLES = {
    "admin": ("picks.use_desk", "crawling.manage_sources", "annotation.label", "annotation.manage"),
    "editor": ("picks.use_desk",),
    "annotator": ("annotation.label",),
}


def sync_roles(**kwargs: Any) -> None:
    """Runs after every migration, so that a release can give a role more to do."""
    known = {
        f"{permission.content_type.app_label}.{permission.codename}": permission
        for permission in Permission.objects.select_related("content_type")
    }
    for role, names in ROLES.items():
        group, _ = Group.objects.get_or_create(name=role)
        group.permissions.set(known[name] for name in names)


def save_user(user: User, role: str, password: str) -> None:
    user.set_password(password)
    give_role(user, role)


def role_of(user: User) -> str:
    return next((group.name for group in user.groups.all()), "admin" if user.is_superuser else "")


@transaction.atomic
def give_role(user: User, role: str) -> None:
    user.is_superuser = role == "admin"
    user.save()
    user.groups.set([Group.objects.get(name=role)])


def generated_password() -> str:
    """About 79 bits, without the letters and digits that are mistaken for one another."""
    letters = "abcdefghjkmnpqrstuvwxyz23456789"
    return "-".join("".join(secrets.choice(letters) for _ in range(4)) for _ in range(4))


def has_admin() -> bool:
    return User.objects.filter(is_active=True, is_superuser=True).exists()
