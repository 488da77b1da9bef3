"""Every setting comes from the environment; docs/settings.md lists them."""

import os
import re
from datetime import timedelta
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit
from zoneinfo import ZoneInfo

import environ
import platformdirs
from csp.constants import NONE, SELF

from core.errors import UserError
from iicon_site.home import home_folder, stored_secret_key

DATABASE_URL = os.environ.get("DATABASE_URL")
REDIS_URL = os.environ.get("REDIS_URL")
RETHINKDB_URL = os.environ.get("RETHINKDB_URL", "")
IICON_SECRET_KEY = os.environ.get("IICON_SECRET_KEY", "")
IICON_URL = os.environ.get("IICON_URL", "").rstrip("/")
IICON_RANKER = os.environ.get("IICON_RANKER") or "blend"
IICON_FETCH_ALLOW = os.environ.get("IICON_FETCH_ALLOW", "").lower().replace(",", " ").split()
IICON_HOME = home_folder()
IICON_HOME.mkdir(mode=0o700, parents=True, exist_ok=True)
IICON_MODELS = IICON_HOME / "models"
IICON_CACHE = Path(
    os.environ.get("IICON_CACHE") or platformdirs.user_cache_dir("iicon")
).expanduser()
IICON_BACKUPS = (
    Path(os.environ.get("IICON_BACKUPS") or IICON_HOME / "backups").expanduser().absolute()
)
try:
    IICON_BACKUPS_KEPT = abs(int(os.environ.get("IICON_BACKUPS_KEPT") or 7))
except ValueError:
    raise UserError("IICON_BACKUPS_KEPT must be a whole number.") from None

# Security

if DATABASE_URL and not IICON_SECRET_KEY:
    raise UserError("With DATABASE_URL, set IICON_SECRET_KEY too: the same one on every machine.")
SECRET_KEY = IICON_SECRET_KEY or stored_secret_key(IICON_HOME)
DEBUG = False
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]"]
if IICON_URL:
    public = urlsplit(IICON_URL)
    if public.scheme not in ("http", "https") or not public.hostname or public.path:
        raise UserError("IICON_URL must be an address with no path, such as https://iicon.example.")
    ALLOWED_HOSTS.append(public.hostname)
    CSRF_TRUSTED_ORIGINS = [IICON_URL]
    if public.scheme == "https":
        SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = True
        SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
        SECURE_SSL_HOST = public.netloc
        SECURE_REDIRECT_EXEMPT = ["^healthz$"]
        SECURE_HSTS_SECONDS = 365 * 24 * 3600
        SECURE_HSTS_INCLUDE_SUBDOMAINS = True
# Cookies ignore ports, so the default names would clash with other Django sites on localhost.
SESSION_COOKIE_NAME = "iicon_session"
CSRF_COOKIE_NAME = "iicon_csrf"
CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": [SELF],
        "base-uri": [NONE],
        "form-action": [SELF],
        "frame-ancestors": [NONE],
        "object-src": [NONE],
    }
}
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("UserAttributeSimilarity", "MinimumLength", "CommonPassword", "NumericPassword")
]
AUTHENTICATION_BACKENDS = [
    "axes.backends.AxesStandaloneBackend",
    "django.contrib.auth.backends.ModelBackend",
]
# By username alone: behind a proxy, the client's address is either shared or as the client states.
AXES_LOCKOUT_PARAMETERS = ["username"]
AXES_FAILURE_LIMIT = 10
AXES_COOLOFF_TIME = timedelta(minutes=15)
AXES_RESET_COOL_OFF_ON_FAILURE_DURING_LOCKOUT = False
AXES_RESET_ON_SUCCESS = AXES_DISABLE_ACCESS_LOG = True
AXES_LOCKOUT_TEMPLATE = "registration/locked.html"
AXES_VERBOSE = False
SILENCED_SYSTEM_CHECKS = [
    "axes.W006",  # Asks for the address in the lockout.
    "security.W021",  # Asks for HSTS preloading, which binds the newsroom's whole domain.
]
PASSWORD_RESET_TIMEOUT = 7 * 24 * 3600
LOGIN_URL = LOGOUT_REDIRECT_URL = "login"
LOGIN_REDIRECT_URL = "home"

# Records

DATABASES: dict[str, dict[str, Any]]
if DATABASE_URL:
    if urlsplit(DATABASE_URL).scheme not in ("postgres", "postgresql"):
        raise UserError("DATABASE_URL must start with postgres:// or postgresql://.")
    DATABASES = {"default": environ.Env.db_url_config(DATABASE_URL)}
    DATABASES["default"].setdefault("OPTIONS", {}).setdefault("connect_timeout", 10)
else:
    DATABASES = {
        "default": {
            "ENGINE": "core.sqlite",
            "NAME": IICON_HOME / "iicon.sqlite3",
            "OPTIONS": {
                "init_command": (
                    "PRAGMA journal_mode=WAL; PRAGMA journal_size_limit=64000000;"
                    "PRAGMA cache_size=-8000; PRAGMA secure_delete=ON"
                ),
                # A transaction that starts by reading fails at once if it later finds a writer.
                "transaction_mode": "IMMEDIATE",
                "timeout": 60,
            },
        }
    }
DATABASES["default"] |= {"CONN_MAX_AGE": 600, "CONN_HEALTH_CHECKS": True}
if RETHINKDB_URL and not re.fullmatch(
    r"rethinkdb://(.*@)?[^/@]+?(:\d{1,5})?(/\w*)?", RETHINKDB_URL
):
    raise UserError("RETHINKDB_URL must look like rethinkdb://user:password@host:28015/name.")
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

# Jobs

JOB_QUEUES = ["scoring", "crawling", "delivery", "training", *["corpus"] * bool(RETHINKDB_URL)]
TASKS = {
    "default": {
        "BACKEND": "django_tasks_rq.RQBackend" if REDIS_URL else "django_tasks_db.DatabaseBackend",
        "QUEUES": JOB_QUEUES,
    }
}
# RQ's default, pickle, would let anyone who can write to Redis run code on the workers.
RQ_SERIALIZER = "rq.serializers.JSONSerializer"
# No time limit: training can take hours, and a job that dies loses its lease in any case.
RQ_QUEUES = {
    queue: {"URL": REDIS_URL, "SERIALIZER": RQ_SERIALIZER, "DEFAULT_TIMEOUT": -1}
    for queue in JOB_QUEUES
}

# The site

INSTALLED_APPS = [
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "django.forms",
    "axes",
    "django_htmx",
    "django_tasks",
    "django_tasks_db",
    *(["django_rq"] if REDIS_URL else []),
    "core",
    "crawling",
    "ranking",
    "picks",
    "annotation",
    "iicon_site",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "csp.middleware.CSPMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "iicon_site.limits.refuse_what_is_past_a_limit",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "iicon_site.middleware.LoginRequiredMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "axes.middleware.AxesMiddleware",
]
ROOT_URLCONF = "iicon_site.urls"

# A wheel carries these two folders inside iicon_site, where Django finds them by itself.
CHECKOUT = Path(__file__).resolve().parent.parent
IN_CHECKOUT = (CHECKOUT / "manage.py").exists()
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [CHECKOUT / "templates"] if IN_CHECKOUT else [],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ]
        },
    }
]
FORM_RENDERER = "iicon_site.forms.Renderer"
DATA_UPLOAD_MAX_MEMORY_SIZE = 20_000_000
STATICFILES_DIRS = [CHECKOUT / "static"] if IN_CHECKOUT else []
STATIC_URL = "/static/"
WHITENOISE_USE_FINDERS = True

USE_I18N = False
TIME_ZONE = os.environ.get("IICON_TIME_ZONE") or "UTC"
try:
    ZoneInfo(TIME_ZONE)
except (KeyError, ValueError):
    raise UserError("IICON_TIME_ZONE must be a name such as Europe/London.") from None

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"plain": {"format": "%(asctime)s %(message)s", "datefmt": "%Y-%m-%d %H:%M:%S"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        **{
            app: {"level": "INFO"}
            for app in ("core", "crawling", "ranking", "picks", "annotation", "iicon_site")
        },
        # urllib3 logs whole addresses, which may hold a key. The others remark on every odd page.
        **{
            library: {"level": "CRITICAL"}
            for library in (
                "urllib3",
                "trafilatura",
                "htmldate",
                "courlan",
                "bs4",
                "django_tasks_db",
            )
        },
    },
}
