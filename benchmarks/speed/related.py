"""Looking up an article's related ones among many. The profiles are synthetic."""

import numpy as np

from benchmarks.speed.measuring import seconds_for, spread
from core.batches import in_batches
from core.bulk import insert_rows
from crawling.models import Article, Source
from ranking.models import Posting, Relation, StoredProfile
from ranking.related.model import Relatedness
from ranking.related.profiles import SPARSE
from ranking.related.stored import KEYS, MOST_TERMS, STORED_AS, look_up

VOCABULARY = 200_000


def time_look_ups(articles: int) -> None:
    if not StoredProfile.objects.exists():
        _fill(articles, np.random.default_rng(1))
    model, chosen = Relatedness.load(None), np.random.default_rng(2).integers(1, articles, 200)
    print(spread(seconds_for(lambda pk=pk: look_up(pk, model, 8)[7]) for pk in chosen.tolist()))


def _fill(articles: int, random: np.random.Generator) -> None:
    def sparse(size: int) -> np.ndarray:
        vector = np.empty(size, SPARSE)
        # Low ids are common, as a few words are.
        ids = np.unique((VOCABULARY * random.random(2 * size) ** 3).astype(int))
        vector["id"], weights = random.permutation(ids)[:size], 1 / np.arange(1, size + 1) ** 0.5
        vector["weight"] = weights / np.linalg.norm(weights) * random.uniform(0.9, 1)
        return vector

    source = Source.objects.create(name="Synthetic")
    for ids in in_batches(range(1, articles + 1), 10_000):
        terms = {pk: sparse(MOST_TERMS) for pk in ids}
        Article.objects.bulk_create(Article(pk=pk, source=source, key=str(pk)) for pk in ids)
        StoredProfile.objects.bulk_create(
            StoredProfile(
                article_id=pk,
                corpus_size=0,
                meaning=(random.normal(size=384) / 384**0.5).astype(STORED_AS).tobytes(),
                commenters=sparse(50).tobytes(),
                words={},
                comment_ids=[],
                **dict.fromkeys(("terms", "comment_terms", "content_terms"), terms[pk].tobytes()),
            )
            for pk in ids
        )
        postings = ((pk, *entry) for pk in ids for entry in terms[pk][:KEYS].tolist())
        insert_rows(Posting, ["article", "key", "weight"], postings)
        lists = ((pk, int(to), 0, []) for pk in ids for to in random.integers(1, ids[-1], 8))
        insert_rows(Relation, ["article", "other", "score", "terms"], lists)
