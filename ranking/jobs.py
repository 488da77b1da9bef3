"""Keeps every stored thread's scores up to date."""

import logging
import time
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import asdict, replace
from datetime import timedelta
from typing import Any

from django.conf import settings
from django.db import transaction
from django.dispatch import receiver

from core.batches import in_batches
from core.bulk import insert_rows
from core.jobs.kinds import Postponed, job
from crawling.models import Article
from crawling.naming import article_named
from crawling.signals import articles_merging, threads_changed
from crawling.store import load_thread
from crawling.threads import Thread
from ranking import lineups
from ranking.assessment import Assessment, assess, language_note
from ranking.encoder.base import EncoderUnavailable, base_encoder, is_downloaded
from ranking.installed import live_model_name, live_toolkit
from ranking.models import Correction, Score, Scoring, StoredProfile
from ranking.rankers.registry import DEFAULT, NEED_ENCODER, ranker_named
from ranking.reading import Reading, read
from ranking.related.jobs import relate_articles
from ranking.related.stored import save_profile
from ranking.signals import lineup_changed, thread_scored
from ranking.stored import StoredCorpus, StoredVectors

logger = logging.getLogger(__name__)

# The desk shows five, and draws on the rest as the editor decides.
SUGGESTIONS_KEPT = 50
SETTLED_CORPUS = 5_000
TURN_SECONDS = 2
RETRY_ENCODER_AFTER = timedelta(minutes=5)
NO_ENCODER_NOTE = (
    "The text encoder could not be downloaded, so these comments were ranked without it and were "
    "not checked for rudeness or spam, other than copy-paste. IICON keeps trying, and will rank "
    "them again when it succeeds."
)


class _VectorsThatMakeWay(StoredVectors):
    """A long thread takes minutes to encode. What is saved need not be encoded again."""

    _first_saved_at: float | None = None

    def save(self, encoder: str, vectors: Mapping[str, bytes]) -> None:
        super().save(encoder, vectors)
        self._first_saved_at = self._first_saved_at or time.monotonic()
        has_had_its_turn = time.monotonic() - self._first_saved_at >= TURN_SECONDS
        if has_had_its_turn and score_thread.has_fresh_work_queued():
            raise Postponed("", timedelta())


@job(queue="scoring", about=article_named)
def score_thread(article_id: int) -> None:
    article = Article.objects.select_related("source").filter(pk=article_id).first()
    if article is None:
        return
    vectors = _VectorsThatMakeWay(article_id)
    toolkit = replace(live_toolkit(), has_encoder=_has_encoder(), vectors=vectors)
    model = live_model_name(toolkit)
    thread, row_ids = load_thread(article)
    corpus = StoredCorpus()
    reading = read(thread, corpus, toolkit, article.source.language)
    corpus.count(article, reading.term_counts(), reading.comment_counts())

    ranker = lineups.live_ranker()
    if ranker in NEED_ENCODER and not toolkit.has_encoder:
        ranker = DEFAULT
    warnings = _corrections(article, thread)
    assessment = assess(reading, ranker_named(ranker), SUGGESTIONS_KEPT, warnings)
    note = language_note(reading) or ("" if toolkit.has_encoder else NO_ENCODER_NOTE)
    scoring = Scoring(article=article, revision=article.revision, model=model, note=note)
    if (values := assessment.scores.values).size:
        scoring.mean, scoring.spread = values.mean(), values.std() or 1
    comment_ids = [row_ids[comment.id] for comment in thread.comments]
    _save(scoring, _score_columns(reading, assessment, warnings) | {"comment": comment_ids})
    vectors.keep_only({*reading.texts, *reading.texts_to_encode()})
    _rescore_other_copies(reading)
    _profile(article, reading, assessment, comment_ids)
    # A model that arrived while this ran would have passed over a thread with no scores yet.
    toolkit = replace(live_toolkit(), has_encoder=is_downloaded(toolkit.cache))
    if live_model_name(toolkit) != model:
        score_thread.mark_due([article_id])


@job(queue="scoring", due_at_start=True)
def refresh_scores(_: int) -> None:
    """Fetches the encoder, then rescores whatever was scored without it or by another model."""
    failure = None
    try:
        base_encoder(settings.IICON_CACHE)
    except EncoderUnavailable as error:
        logger.warning("%s Ranking goes on without it.", error)
        failure = Postponed(str(error), RETRY_ENCODER_AFTER)
    model = live_model_name(replace(live_toolkit(), has_encoder=not failure))
    outdated = Scoring.objects.exclude(model=model).values_list("pk", flat=True)
    score_thread.mark_due(outdated, backlog=True)
    if failure:
        raise failure


@receiver(threads_changed)
def _score_changed_threads(
    article_ids: Iterable[int], in_bulk: bool = False, **kwargs: Any
) -> None:
    score_thread.mark_due(article_ids, backlog=in_bulk)


@receiver(lineup_changed)
def _rescore_with_new_models(**kwargs: Any) -> None:
    refresh_scores.mark_due()


@receiver(articles_merging)
def _let_go_of_dropped_article(dropped: Article, twins: dict[int, int], **kwargs: Any) -> None:
    StoredCorpus().count(dropped, Counter(), Counter())
    for correction in Correction.objects.filter(comment__article=dropped):
        correction.comment_id = twins.get(correction.comment_id, correction.comment_id)
        correction.save()


def _corrections(article: Article, thread: Thread) -> dict[int, str]:
    rows = Correction.objects.filter(comment__article=article).order_by("pk")
    said = {row[:2]: row[2] for row in rows.values_list("comment__key", "text", "warning")}
    return {
        at: said[c.id, c.text] for at, c in enumerate(thread.comments) if (c.id, c.text) in said
    }


def _profile(
    article: Article, reading: Reading, assessment: Assessment, row_ids: list[int]
) -> None:
    if save_profile(article, reading, assessment.scores.values, row_ids):
        relate_articles.mark_due()
    # The first articles were weighed against almost nothing, so they are done again later.
    size = StoredCorpus().size()
    early = StoredProfile.objects.filter(corpus_size__lt=min(size / 4, SETTLED_CORPUS))
    for early_id in early.values_list("pk", flat=True)[:2]:
        if not score_thread.is_waiting(early_id):
            score_thread.mark_due([early_id], backlog=True)


def _has_encoder() -> bool:
    # After one failure, the threads behind it do not each wait for the network.
    if not is_downloaded(settings.IICON_CACHE) and refresh_scores.is_postponed():
        return False
    try:
        base_encoder(settings.IICON_CACHE)
    except EncoderUnavailable as error:
        logger.warning("%s Ranking goes on without it.", error)
        refresh_scores.mark_due(delay=RETRY_ENCODER_AFTER)
        return False
    return True


def _score_columns(
    reading: Reading, assessment: Assessment, warnings: Mapping[int, str]
) -> dict[str, list[Any]]:
    every, shortlist = range(len(reading.texts)), assessment.shortlist
    positions = {at: position for position, at in enumerate(shortlist, start=1)}
    return {
        "value": assessment.scores.values.tolist(),
        "uncivil": assessment.screening.uncivil.tolist(),
        "spam": assessment.screening.spam.tolist(),
        "pasted": assessment.screening.pasted.tolist(),
        "is_corrected": [at in warnings for at in every],
        "fingerprint": reading.fingerprints,
        "position": [positions.get(at) for at in every],
        "reasons": [asdict(shortlist[at]) if at in shortlist else None for at in every],
    }


@transaction.atomic
def _save(scoring: Scoring, columns: dict[str, list[Any]]) -> None:
    if not Article.objects.select_for_update(no_key=True).only("pk").filter(pk=scoring.pk).first():
        return
    # A worker that lost its lease may finish after the one that took over.
    if Scoring.objects.filter(pk=scoring.pk, revision__gt=scoring.revision).exists():
        return
    Score.objects.filter(article_id=scoring.pk).delete()
    rows = ((scoring.pk, *row) for row in zip(*columns.values(), strict=True))
    insert_rows(Score, ["article", *columns], rows)
    scoring.save()
    thread_scored.send(Scoring, article_id=scoring.pk)


def _rescore_other_copies(reading: Reading) -> None:
    """A pasted comment's first copy was scored before there was a second."""
    pasted = reading.corpus.posted_elsewhere(reading.distinct_fingerprints, reading.key)
    unflagged = Score.objects.filter(pasted=False, is_corrected=False).values_list(
        "article_id", flat=True
    )
    score_thread.mark_due(
        {pk for batch in in_batches(pasted) for pk in unflagged.filter(fingerprint__in=batch)},
        backlog=True,
    )
