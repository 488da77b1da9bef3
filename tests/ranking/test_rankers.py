"""The contract that every registered ranker keeps."""

import numpy as np
import pytest

from ranking.assessment import assess
from ranking.rankers.registry import NEED_TORCH, RANKERS
from tests.support.threads import plus, reading_of, thread

pytestmark = pytest.mark.usefixtures("tiny_retrievers")

ARTICLE = {"title": "Ferry fares rise", "text": "Ferry fares rise in May.\n\nIslanders object."}
AWKWARD = {
    "no comments": thread(**ARTICLE),
    "one comment": thread("The ferry fares are too high.", **ARTICLE),
    "empty text": thread("", " \n", "!!!", **ARTICLE),
    "only stop words": thread("It is.", "Was it?", title="It is", text="So it was."),
    "no body": thread("Ferry fares", "Cats", title="Ferry fares rise"),
    "no title": thread("Ferry fares", "Cats", text=ARTICLE["text"]),
    "no article": thread("Ferry fares", "Cats"),
    "nothing at all": thread(),
}
BY_RELEVANCE = ["blend", "dlm", "clm", "tfidf", "bm25"]


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize("name", RANKERS)
@pytest.mark.parametrize("case", AWKWARD)
def test_it_gives_every_comment_a_finite_score(toolkit, name, case):
    assessment = assess(reading_of(AWKWARD[case], toolkit), RANKERS[name])
    for values in (
        assessment.scores.values,
        assessment.screening.uncivil,
        assessment.screening.spam,
    ):
        assert values.shape == (len(AWKWARD[case].comments),)
        assert np.isfinite(values).all()


@pytest.mark.parametrize("name", RANKERS)
def test_the_order_of_comments_does_not_matter(toolkit, sample, name):
    backwards = sample[0].with_comments(reversed(sample[0].comments))
    one, other = (RANKERS[name](reading_of(t, toolkit)).values for t in (sample[0], backwards))
    assert one == pytest.approx(other[::-1], abs=0.02 if name in NEED_TORCH else 1e-5)


@pytest.mark.parametrize("name", BY_RELEVANCE)
def test_a_comment_scores_higher_under_its_own_article_than_a_stray_does(toolkit, sample, name):
    own, stray = (max(t.comments, key=lambda c: c.up or 0).text for t in sample[:2])
    mixed = plus(
        sample[0].with_comments(c for c in sample[0].comments if c.text != own), own, stray
    )
    *_, of_own, of_stray = RANKERS[name](reading_of(mixed, toolkit)).values
    assert of_own > of_stray


@pytest.mark.parametrize("others", [[], ["Cats purr."]])
def test_bm25_rewards_a_match_in_the_smallest_threads(toolkit, others):
    scores = RANKERS["bm25"](reading_of(thread("Ferry", *others, **ARTICLE), toolkit)).values
    assert scores[0] > 0
    assert not scores[1:].any()


def test_longest_counts_typed_words_and_votes_nets_them(toolkit):
    reading = reading_of(thread({"text": "@a b c", "up": 5, "down": 2}, "d"), toolkit)
    assert list(RANKERS["longest"](reading).values) == [3, 1]
    assert list(RANKERS["votes"](reading).values) == [3, 0]
