import random
from collections import Counter

import pytest

from ranking.clm.batches import batches_for, even_epoch
from ranking.clm.examples import build_examples, passes_thesis_filter
from ranking.clm.recipe import Recipe
from ranking.reading import read_together
from tests.support.threads import URL, reading_of, thread


@pytest.fixture
def examples(toolkit):
    def build(strategy, *threads):
        built = build_examples({"all": read_together(threads, toolkit, "en")}, [strategy], seed=0)
        return [
            (e.anchor.words, e.positive.words, e.negative and e.negative.words)
            for e in built["all"]
        ]

    return build


def test_a_pick_is_paired_in_both_orders_with_its_nearest_passage(examples):
    picked = thread({"text": "Fares hurt", "pick": True}, "Other", title="Ferry", text="Fares rise")
    assert examples("picks", picked) == [
        ("Fares rise", "Fares hurt", None),
        ("Fares hurt", "Fares rise", None),
    ]


def test_consecutive_passages_are_set_against_another_articles_middle(examples):
    one, other = thread(text="a1\n\na2\n\na3"), thread(text="b1\n\nb2\n\nb3", url=f"{URL}2")
    assert examples("passages", one, other) == [
        ("a1", "a2", "b2"),
        ("a2", "a3", "b2"),
        ("b1", "b2", "a2"),
        ("b2", "b3", "a2"),
    ]


def test_the_top_comment_by_tfidf_is_set_against_the_bottom(examples):
    comments = ("Ferry fares", "Cats", *["Ferry boats"] * 8)
    assert examples("tfidf", thread(*comments, title="Ferry fares")) == [
        ("Ferry fares", "Ferry fares", "Cats")
    ]


@pytest.mark.parametrize(
    ("picks", "comments", "passes"),
    [(2, 50, True), (5, 50, True), (1, 50, False), (6, 50, False), (3, 49, False)],
)
def test_the_thesis_filter(toolkit, picks, comments, passes):
    article = thread(*({"pick": n < picks} for n in range(comments)))
    assert passes_thesis_filter(reading_of(article, toolkit)) == passes


@pytest.mark.parametrize(("most_repeats", "small_share"), [(100, 55), (2, 20)])
def test_sources_get_equal_shares_as_far_as_repeats_allow(most_repeats, small_share):
    sources = {"large": ["large"] * 100, "small": ["small"] * 10}
    epoch = even_epoch(sources, most_repeats, random.Random(0))
    assert Counter(epoch) == {"small": small_share, "large": 110 - small_share}


def test_a_batch_holds_one_kind_of_pair_and_an_epoch_every_example(toolkit, picked_sample):
    built = build_examples({"all": read_together(picked_sample, toolkit)}, Recipe.strategies, 0)
    batches = batches_for(built, Recipe(batch_size=8))
    assert Counter(example for batch in batches for example in batch) == Counter(built["all"])
    assert all(len({(e.anchor.kind, e.positive.kind) for e in batch}) == 1 for batch in batches)
