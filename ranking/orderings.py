"""Sorts a thread by any ranker, on request. A worker does it, since it can take seconds."""

import numpy as np

from core.errors import UserError
from core.jobs.kinds import job
from crawling.models import Article
from crawling.naming import article_named
from crawling.store import load_thread
from ranking.installed import live_toolkit
from ranking.models import Ordering
from ranking.rankers.registry import ranker_named
from ranking.reading import read
from ranking.stored import StoredCorpus


def ordering_of(article: Article, ranker: str) -> Ordering:
    """The last one worked out, if any. If that is out of date, a new one is asked for."""
    ordering, _ = Ordering.objects.get_or_create(article=article, ranker=ranker)
    is_outdated = ordering.revision != article.revision or ordering.problem
    if is_outdated and not order_thread.is_waiting(ordering.pk):
        order_thread.mark_due([ordering.pk])
    return ordering


def _about(ordering_id: int) -> str:
    article_ids = Ordering.objects.filter(pk=ordering_id).values_list("article", flat=True)
    return article_named(article_ids.first() or 0)


@job(queue="scoring", about=_about)
def order_thread(ordering_id: int) -> None:
    ordering = Ordering.objects.select_related("article__source").filter(pk=ordering_id).first()
    if ordering is None:
        return
    article, toolkit = ordering.article, live_toolkit()
    thread, row_ids = load_thread(article)
    try:
        reading = read(thread, StoredCorpus(), toolkit, article.source.language)
        best_first = np.argsort(-ranker_named(ordering.ranker)(reading).values, kind="stable")
        comments = (thread.comments[at] for at in best_first)
        ordering.comment_ids = [row_ids[comment.id] for comment in comments if comment.is_visible]
        ordering.problem = ""
    except UserError as error:
        ordering.problem = str(error)
    ordering.revision = article.revision
    ordering.save()
