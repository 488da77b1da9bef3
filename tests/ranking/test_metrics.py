import numpy as np
import pytest
from sklearn.metrics import ndcg_score, roc_auc_score

from core.errors import UserError
from ranking.evaluation import metrics
from ranking.evaluation.estimates import estimate, paired_p_value
from ranking.evaluation.tallies import summarise, tally_ranking
from ranking.evaluation.truth import find_truth
from tests.support.threads import thread


@pytest.mark.parametrize("seed", range(5))
def test_auc_and_ndcg_agree_with_scikit_learn_despite_ties(seed):
    scores, gains = np.random.default_rng(seed).integers(6, size=(2, 40))
    assert metrics.auc(scores, gains >= 3) == pytest.approx(roc_auc_score(gains >= 3, scores))
    assert metrics.ndcg_at(10, scores, gains) == pytest.approx(ndcg_score([gains], [scores], k=10))


def test_ties_do_not_favour_file_order():
    scores, positive = np.array([9, 1, 1, 1, 1]), np.array([True, True, False, False, False])
    assert metrics.precision_at(2, scores, positive) == (1 + 1 / 4) / 2
    assert metrics.recall_at(3, scores, positive) == (1 + 2 / 4) / 2


def test_only_pairs_within_eighty_percent_are_length_matched():
    words, scores = np.array([100, 80, 79, 125, 126]), np.array([5, 4, 0, 5, 0])
    assert metrics.length_matched(scores, np.arange(5) == 0, words) == (1.5, 2)


def test_labels_are_cut_at_three_and_higher_and_the_unlabelled_left_out():
    labelled = thread({"label": 7}, {}, {"label": 3}, {"label": -1}, {"label": 2, "pick": True})
    tally = tally_ranking(labelled, np.arange(5.0)[::-1], find_truth([labelled], None, None))
    assert tally["auc"] == (1, 1)
    assert tally["precision_at_5"] == (2 / 4, 1)
    assert tally["precision_at_5_cut_7"] == (1 / 4, 1)
    assert tally["pick_recall_at_5"] == (1, 1)


def test_a_field_that_only_says_yes_means_no_where_it_is_absent():
    marked = thread({"featured": True}, {})
    assert list(find_truth([marked], "featured", None).values(marked)) == [1, 0]


@pytest.mark.parametrize(("field", "cause"), [("absent", "No comment has"), ("text", "a number")])
def test_an_unusable_truth_is_refused(field, cause):
    with pytest.raises(UserError, match=cause):
        find_truth([thread("One")], field, None)


def test_pairs_are_pooled_and_articles_without_any_are_left_out():
    ours = [{"m": (9, 10)}, {"m": (0, 2)}, {"m": (0, 0)}, {}]
    baseline = [{"m": (5, 10)}, {"m": (1, 2)}, {"m": (0, 0)}, {}]
    result = summarise(ours, baseline, "m")
    assert (result.articles, result.estimate.value, result.over_baseline.value) == (2, 0.75, 0.25)


def test_the_interval_matches_the_normal_approximation():
    values = np.random.default_rng(1).normal(size=400)
    margin = 1.96 * values.std() / 20
    interval = estimate(values, np.ones(400)).interval
    assert interval == pytest.approx((values.mean() - margin, values.mean() + margin), abs=0.01)
    assert estimate(values[:1], np.ones(1)).interval is None


def test_the_paired_test_matches_the_exact_value():
    # Of the 32 ways to swap within five articles, two are as one-sided as this.
    assert paired_p_value(np.ones(5)) == pytest.approx(2 / 32, abs=0.015)
    assert paired_p_value(np.zeros(5)) == 1
