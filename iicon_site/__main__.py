"""The `iicon` command."""

import atexit
import gc
import os
import sys

from django.core.management import execute_from_command_line

from core.errors import UserError
from iicon_site.home import home_folder

IGNORED_BY_DEMO = (
    "DATABASE_URL",
    "REDIS_URL",
    "RETHINKDB_URL",
    "IICON_BACKUPS",
    "IICON_SECRET_KEY",
    "IICON_URL",
)


def main() -> None:
    os.environ["DJANGO_SETTINGS_MODULE"] = "iicon_site.settings"
    # Its idle threads spin, on the cores that the encoder needs.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # The default has the collector walk every loaded module again and again while they load.
    gc.set_threshold(50_000)
    # It would also walk them all at exit, which is a tenth of a short command's time.
    atexit.register(gc.freeze)
    if sys.argv[1:2] == ["demo"]:
        _keep_away_from_real_data()
    try:
        execute_from_command_line(["iicon", *sys.argv[1:]])
        sys.stdout.flush()
    except BrokenPipeError:
        # The reader, such as `head`, has had enough. This keeps Python's last flush quiet.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(141)
    except (UserError, OSError) as error:
        sys.exit(str(error))
    except KeyboardInterrupt:
        sys.exit(130)


def _keep_away_from_real_data() -> None:
    """Done before the settings load, and inherited by the processes that the demo starts."""
    os.environ["IICON_HOME"] = str(home_folder() / "demo")
    for name in IGNORED_BY_DEMO:
        os.environ.pop(name, None)


if __name__ == "__main__":
    main()
