"""The data folder, and the secret key kept in it."""

import os
import secrets
from pathlib import Path

import platformdirs
from filelock import FileLock


def home_folder() -> Path:
    return (
        Path(os.environ.get("IICON_HOME") or platformdirs.user_data_dir("iicon"))
        .expanduser()
        .absolute()
    )


def stored_secret_key(home: Path) -> str:
    path = home / "secret_key"
    with FileLock(home / "secret_key.lock"):
        if not path.exists() or not path.read_text().strip():
            path.touch(mode=0o600)
            path.write_text(secrets.token_urlsafe(50) + "\n")
        return path.read_text().strip()


def replace_secret_key(home: Path, key: str) -> None:
    draft = home / "secret_key.part"
    draft.touch(mode=0o600)
    draft.write_text(key + "\n")
    draft.replace(home / "secret_key")
