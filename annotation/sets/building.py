"""Copies threads into a test set, and chooses the comments to label."""

import random
import tomllib
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import numpy as np
from django.db import transaction
from django.dispatch import receiver

from annotation.models import Item, Role, SetArticle, TestSet
from core.errors import UserError
from core.jobs.kinds import job
from crawling.addresses import article_key
from crawling.curation.runs import words_of
from crawling.erasure.marks import censored, erased_marks
from crawling.models import Article, Source
from crawling.privacy import PSEUDONYM
from crawling.signals import articles_merging
from crawling.store import article_at, article_id_at, load_thread
from crawling.threads import Comment, Thread
from ranking.installed import live_toolkit
from ranking.rankers.registry import RANKERS
from ranking.reading import read
from ranking.stored import StoredCorpus
from ranking.text.language import detect_language, language_named

SHUFFLE_PRIME = 2**31 - 1


@transaction.atomic
def start_building(test_set: TestSet) -> None:
    test_set.save()
    build_set.mark_due([test_set.pk])


@job(queue="training")
def build_set(set_id: int) -> None:
    test_set = TestSet.objects.filter(pk=set_id, state=TestSet.State.BUILDING).first()
    if test_set is None:
        return
    test_set.articles.all().delete()
    recipe, outcome = test_set.recipe, {"state": TestSet.State.OPEN.value, "problem": ""}
    try:
        if recipe.get("practice"):
            _add_practice(test_set)
        for article in Article.objects.filter(pk__in=recipe["articles"]).order_by("dated"):
            _add_article(test_set, article)
    except UserError as error:
        outcome = {"state": TestSet.State.FAILED.value, "problem": str(error)}
    TestSet.objects.filter(pk=set_id).update(**outcome)


@transaction.atomic
def copy_thread(
    test_set: TestSet, thread: Thread, fields_of: Callable[[Comment], dict[str, Any]], **about: Any
) -> list[Item]:
    """`fields_of` gives each comment's role, and whatever else is known of it."""
    copy = test_set.articles.create(
        article_id=article_id_at(thread.url),
        **thread.model_dump(include={"url", "title", "text", "published"}),
        **about,
    )
    texts = [thread.title, thread.text, *(comment.text for comment in thread.comments)]
    language = language_named(copy.language) if copy.language else detect_language(texts)
    in_article = set(language.terms(f"{thread.title} {thread.text}"))
    items = []
    for comment in thread.comments:
        words = words_of(comment.text)
        terms = set(language.terms_of(words))
        items.append(
            Item(
                test_set=test_set,
                article=copy,
                key=comment.id,
                parent_key=comment.parent or "",
                author=comment.author if PSEUDONYM.fullmatch(comment.author) else "",
                words=len(words),
                overlap=len(terms & in_article) / (len(terms) or 1),
                shuffle=random.randrange(1, SHUFFLE_PRIME),
                **comment.model_dump(include={"text", "posted", "up", "down", "pick"}),
                **fields_of(comment),
            )
        )
    return Item.objects.bulk_create(items, batch_size=500)


def without_hidden_or_erased(thread: Thread) -> Thread:
    stored = article_at(thread.url)
    source, key = (stored.source, stored.key) if stored else (Source(), article_key(thread.url))
    comments = censored(thread, source, key, erased_marks()).comments
    return thread.with_comments(c for c in comments if c.is_visible and c.text)


@receiver(articles_merging)
def _follow_merged_article(kept: Article, dropped: Article, **kwargs: Any) -> None:
    SetArticle.objects.filter(article=dropped).update(article=kept)


def _add_article(test_set: TestSet, article: Article) -> None:
    thread, _ = load_thread(article)
    picked_here = set(article.decisions.picks().values_list("comment__key", flat=True))
    thread = thread.with_comments(
        comment.model_copy(update={"pick": True}) if comment.id in picked_here else comment
        for comment in without_hidden_or_erased(thread).comments
    )
    chosen = set(_choose(thread, test_set.recipe, article.source.language))
    copy_thread(
        test_set,
        # Again, as choosing can take minutes.
        without_hidden_or_erased(thread),
        lambda comment: {"role": Role.MAIN if comment.id in chosen else Role.CONTEXT},
        language=article.source.language,
    )


def _choose(thread: Thread, recipe: dict[str, Any], language: str) -> Iterable[str]:
    ids = [comment.id for comment in thread.comments]
    if recipe["method"] == "all":
        return ids
    if recipe["method"] == "random":
        return random.sample(ids, min(recipe["count"], len(ids)))
    reading = read(thread, StoredCorpus(), live_toolkit(), language)
    ties = np.random.default_rng().random(len(ids))
    orders = (np.lexsort((ties, -RANKERS[name](reading).values)) for name in recipe["rankers"])
    return [ids[at] for order in orders for at in order[: recipe["count"]]]


def _add_practice(test_set: TestSet) -> None:
    text = (Path(__file__).parents[1] / "practice.toml").read_text(encoding="utf-8")
    copy_thread(
        test_set,
        Thread.model_validate(tomllib.loads(text)),
        lambda c: {"role": Role.PRACTICE, "answer": c.label, "explanation": c.field("explanation")},
        is_practice=True,
    )
