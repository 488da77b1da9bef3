"""Finds a stored article's related ones among candidates from an index, never among all."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np
from django.db import connection, transaction

from core.hashing import digest
from crawling.curation.runs import words_of
from crawling.models import Article
from ranking.arrays import Array
from ranking.models import Posting, Relation, StoredProfile
from ranking.reading import Reading
from ranking.related.features import Pool, centre_of
from ranking.related.model import Relatedness, best_first
from ranking.related.profiles import SPARSE, SPARSE_PARTS, Profile, id_of, profile_of
from ranking.related.selection import Selection
from ranking.stored import StoredCorpus

KEYS = 32
POSTINGS_A_KEY = 40
CANDIDATES = 80
# The lists of the best candidates are candidates too, which finds those that share no key.
CANDIDATES_EXPANDED = 10
MOST_TERMS, MOST_PEOPLE, WORDS_KEPT = 400, 500, 120
PROFILES_FOR_CENTRE = 200
STORED_AS = np.dtype("<f2")
POSTINGS = """SELECT * FROM (
    SELECT article_id, weight * %s FROM ranking_posting WHERE key = %s ORDER BY weight DESC LIMIT %s
) AS best"""


@dataclass(frozen=True)
class Found:
    article_id: int
    score: float
    likeness: float


def save_profile(article: Article, reading: Reading, scores: Array, row_ids: Sequence[int]) -> bool:
    """False if it is as it was. `scores` say which comments are the informative ones."""
    corpus, chosen = StoredCorpus(), Selection().of(reading, scores)
    profile = profile_of(reading, chosen, corpus.rarities)
    basis = digest(
        repr([reading.uses_encoder, reading.article_terms, [reading.terms[at] for at in chosen]])
    )
    people = {part: getattr(profile, part)[:MOST_PEOPLE].tobytes() for part in SPARSE_PARTS[:3]}
    same = StoredProfile.objects.filter(
        pk=article.pk, basis=basis, corpus_size__gte=corpus.size() / 4
    )
    if same.update(**people):
        return False
    strongest = _strongest(profile.terms, WORDS_KEPT)
    spelling = _as_written(reading, chosen)
    row = StoredProfile(
        article=article,
        basis=basis,
        corpus_size=corpus.size(),
        language=reading.language.code,
        words={str(term): spelling[term] for term in strongest["id"].tolist() if term in spelling},
        comment_ids=[row_ids[at] for at in chosen],
        meaning=profile.meaning.astype(STORED_AS).tobytes(),
        **people,
        **{
            part: _strongest(getattr(profile, part), MOST_TERMS).tobytes()
            for part in SPARSE_PARTS[3:]
        },
    )
    store_profile(row)
    return True


@transaction.atomic
def store_profile(row: StoredProfile) -> None:
    row.save()
    Posting.objects.filter(article=row.pk).delete()
    keys = np.frombuffer(row.terms, SPARSE)[:KEYS].tolist()
    Posting.objects.bulk_create(Posting(article_id=row.pk, key=k, weight=w) for k, w in keys)


def look_up(article_id: int, model: Relatedness, count: int) -> list[Found]:
    own = _profiles([article_id])
    ids = _candidates(article_id, own[article_id].terms[:KEYS]) if own else []
    if not (others := _profiles(ids)):
        return []
    ids = [article_id, *others]
    recent = StoredProfile.objects.order_by("-pk").values_list("meaning", flat=True)
    meanings = np.frombuffer(b"".join(recent[:PROFILES_FOR_CENTRE]), STORED_AS).astype(np.float32)
    centre = centre_of(meanings.reshape(-1, len(own[article_id].meaning)))
    pool = Pool([own[article_id], *others.values()], centre)
    scores, likeness = model.scores(pool, 0), pool.likeness(0)
    return [Found(ids[at], scores[at], likeness[at]) for at in best_first(scores, 0, ids, count)]


def _candidates(article_id: int, keys: Array) -> list[int]:
    shared: Counter[int] = Counter()
    if len(keys):
        values = [value for key, weight in keys.tolist() for value in (weight, key, POSTINGS_A_KEY)]
        with connection.cursor() as cursor:
            cursor.execute(" UNION ALL ".join([POSTINGS] * len(keys)), values)
            for other, weight in cursor.fetchall():
                shared[other] += weight
    best = [other for other, _ in shared.most_common(CANDIDATES)]
    lists = Relation.objects.filter(article__in=best[:CANDIDATES_EXPANDED])
    return list({*best, *lists.values_list("other", flat=True)} - {article_id})


def _profiles(ids: Collection[int]) -> dict[int, Profile]:
    rows = StoredProfile.objects.filter(pk__in=ids).values_list("pk", "meaning", *SPARSE_PARTS)
    return {
        pk: Profile(
            **{
                name: np.frombuffer(part, SPARSE)
                for name, part in zip(SPARSE_PARTS, parts, strict=True)
            },
            meaning=np.frombuffer(meaning, STORED_AS),
        )
        for pk, meaning, *parts in rows
    }


def _strongest(vector: Array, count: int) -> Array:
    return vector[np.argsort(-vector["weight"], kind="stable")[:count]]


def _as_written(reading: Reading, chosen: Sequence[int]) -> dict[int, str]:
    texts = [*(passage.text for passage in reading.passages), *(reading.texts[at] for at in chosen)]
    words = Counter(word for text in texts for word in words_of(text))
    commonest_last = (word for word, _ in reversed(words.most_common()) if not word[0].isdigit())
    return {
        id_of(term): word for word in commonest_last for term in reading.language.terms_of([word])
    }
