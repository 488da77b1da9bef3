"""What a user's machine may lack. In CI, lacking it is a failure."""

import os
import shutil
from pathlib import Path

import pytest

CHECKOUT = Path(__file__).resolve().parents[2]


def missing(reason):
    (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


def find_program(*names, also_in=()):
    path = os.pathsep.join([os.environ["PATH"], *map(str, also_in)])
    found = (shutil.which(name, path=path) for name in names)
    return next(filter(None, found), None)


def program(*names, also_in=()):
    return find_program(*names, also_in=also_in) or missing(f"{names[0]} is not installed")


def shared_file(name):
    path = CHECKOUT.parent / "shared" / name
    return path if path.exists() else missing(f"../shared/{name} is not there")
