"""Keeps the corpus store the same as the database, by comparing what it was last given."""

import logging
import time
from datetime import datetime, timedelta
from typing import TYPE_CHECKING

from django.conf import settings
from django.db.models import F, QuerySet
from django.utils import timezone

from core.jobs.kinds import Postponed, job
from crawling.models import Article, Mirror
from crawling.naming import article_named
from crawling.store import load_thread

if TYPE_CHECKING:
    from crawling.corpus_store.server import Server

logger = logging.getLogger(__name__)

ARTICLES_A_TURN = 200
PAUSE = timedelta(seconds=5)
# The comparison reads every article, so on a large corpus it is made less often.
PAUSE_FOR_EACH_SECOND_SPENT = timedelta(seconds=20)


def outdated() -> QuerySet[Article]:
    current = Mirror.objects.filter(
        revision=F("article__revision"),
        source_name=F("article__source__name"),
        has_names=F("article__source__ours"),
    )
    return Article.objects.exclude(pk__in=current.values("article"))


@job(queue="corpus", due_at_start=True)
def mirror_threads(_: int) -> datetime:
    # Imported late, as most installations have no corpus store.
    from crawling.corpus_store.server import Unavailable, connected, table_of

    try:
        with connected(settings.RETHINKDB_URL) as server:
            start, tables = time.monotonic(), set(server.tables())
            for name in Mirror.objects.values_list("source_name", flat=True).distinct():
                if table_of(name) not in tables:
                    Mirror.objects.filter(source_name=name).delete()
            for merged in Mirror.objects.filter(article=None):
                server.delete(table_of(merged.source_name), merged.key)
                # The article that took its address has the same key.
                Mirror.objects.filter(key=merged.key).update(revision=0)
                merged.delete()
            due = list(outdated().order_by("-pk").values_list("pk", flat=True)[:ARTICLES_A_TURN])
            spent = time.monotonic() - start
            for article_id in due:
                _write(server, tables, article_id)
    except Unavailable as error:
        raise Postponed(str(error), PAUSE) from None
    pause = max(PAUSE, spent * PAUSE_FOR_EACH_SECOND_SPENT)
    return timezone.now() + (timedelta() if len(due) == ARTICLES_A_TURN else pause)


def _write(server: "Server", tables: set[str], article_id: int) -> None:
    from crawling.corpus_store.server import Refused, table_of

    if (article := Article.objects.select_related("source").filter(pk=article_id).first()) is None:
        return
    source, table = article.source, table_of(article.source.name)
    if table not in tables:
        server.create(table)
        tables.add(table)
    mirror = Mirror.objects.filter(article=article).first() or Mirror(article=article)
    if mirror.pk and (mirror.source_name, mirror.key) != (source.name, article.key):
        server.delete(table_of(mirror.source_name), mirror.key)
    try:
        server.put(source.name, article.key, load_thread(article)[0])
        mirror.problem = ""
    except (Refused, ValueError) as refusal:
        # The older document may hold words that have since been erased.
        server.delete(table, article.key)
        mirror.problem = str(refusal).splitlines()[0][:300]
        logger.warning(
            "Not in the corpus store (%s): %s", article_named(article_id), mirror.problem
        )
    mirror.key, mirror.revision = article.key, article.revision
    mirror.source_name, mirror.has_names = source.name, source.ours
    mirror.save()
