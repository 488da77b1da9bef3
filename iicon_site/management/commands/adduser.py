import sys
from argparse import ArgumentParser
from typing import Any

from django.contrib.auth.models import User
from django.contrib.auth.password_validation import validate_password
from django.core.exceptions import ValidationError

from core.commands import DatabaseCommand
from core.errors import UserError
from iicon_site.roles import ROLES, generated_password, save_user


class Command(DatabaseCommand):
    help = "Creates a login, and prints the password generated for it."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("name", metavar="NAME")
        parser.add_argument("--role", choices=ROLES, required=True)
        parser.add_argument(
            "--password-stdin",
            action="store_true",
            help="read the password from standard input instead",
        )

    def handle(self, *, name: str, role: str, password_stdin: bool, **options: Any) -> None:
        user = User(username=name)
        password = sys.stdin.readline().rstrip("\r\n") if password_stdin else generated_password()
        try:
            user.full_clean(exclude=["password"])
            validate_password(password, user)
        except ValidationError as error:
            raise UserError(" ".join(error.messages)) from None
        save_user(user, role, password)
        print(f"Created the {role} {user}." + ("" if password_stdin else f" Password: {password}"))
