import re

import pytest
from django.core.management import call_command

from tests.support.needs import CHECKOUT

APPS = ("annotation", "core", "crawling", "iicon_site", "picks", "ranking")


@pytest.mark.django_db
def test_the_migrations_match_the_models_and_the_checks_pass(capsys):
    call_command("makemigrations", check=True, dry_run=True)
    call_command("check", fail_level="WARNING")
    assert "No changes detected" in capsys.readouterr().out


def test_every_setting_is_documented():
    source = "".join(path.read_text() for app in APPS for path in (CHECKOUT / app).rglob("*.py"))
    read = set(re.findall(r'environ\.get\("(\w+)"', source))
    documented = re.findall(r"^\| `(\w+)` \|", (CHECKOUT / "docs/settings.md").read_text(), re.M)
    assert read == set(documented)


def test_every_command_is_documented():
    manual = (CHECKOUT / "docs/commands.md").read_text()
    commands = {path.stem for path in CHECKOUT.glob("*/management/commands/[a-z]*.py")}
    assert commands == set(re.findall(r"^\| `([a-z]+)\b[^|]*\| ", manual.split("\n## ")[0], re.M))
