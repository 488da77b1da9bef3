import os

from django.core.wsgi import get_wsgi_application

os.environ["DJANGO_SETTINGS_MODULE"] = "iicon_site.settings"
application = get_wsgi_application()

from core.installation import check_secret_key  # noqa: E402 (needs the apps loaded)
from core.sqlite.base import DatabaseWrapper  # noqa: E402

DatabaseWrapper.serves_pages = True
check_secret_key()
