import json
from dataclasses import replace

import numpy as np
import pytest
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.metrics.pairwise import cosine_similarity

from ranking.reading import read_together
from ranking.related.collection import has_keywords_and_comments, keyword_overlaps, pool_of
from ranking.related.evaluation import evaluate
from ranking.related.features import FEATURES
from ranking.related.selection import EVERY_COMMENT, ORDERS, Selection
from tests.support.threads import URL, reading_of, thread


def numbered(*threads):
    return [one.model_copy(update={"url": f"{URL}-{n}"}) for n, one in enumerate(threads)]


def test_comment_text_is_the_cosine_of_mean_tfidf_vectors_of_top_level_comments(sample, toolkit):
    readings = read_together(sample[:4], replace(toolkit, has_encoder=False))
    comments = [
        (n, c, terms)
        for n, r in enumerate(readings)
        for c, terms in zip(r.thread.comments, r.terms, strict=True)
        if terms
    ]
    counts = (
        CountVectorizer(analyzer=list).fit_transform([terms for *_, terms in comments]).toarray()
    )
    vectors = counts * np.log((len(counts) + 2) / ((counts > 0).sum(axis=0) + 1))
    means = [
        vectors[[n == own and c.is_visible and not c.parent for n, c, _ in comments]].mean(axis=0)
        for own in range(4)
    ]
    assert pool_of(readings, EVERY_COMMENT).feature("comment-text", 0) == pytest.approx(
        cosine_similarity(means)[0], abs=1e-5
    )


def test_shared_commenters_and_voters(toolkit):
    threads = numbered(
        thread({"author": "a", "up_by": ["x", "y"], "down_by": ["z"]}, {"author": "b"}),
        thread({"author": "a", "up_by": ["x"], "down_by": ["x"]}),
        thread({"author": ""}),
    )
    pool = pool_of(read_together(threads, toolkit), Selection())
    found = [pool.feature(name, 0)[1:] for name in FEATURES[:3]]
    assert np.allclose(found, [[0.5**0.5, 0], [0.5**0.5, 0], [0, 0]])


def test_each_way_of_selecting_comments(toolkit, sample):
    good = sample[0].comments[1].text
    reading = reading_of(
        thread(
            {"text": "Two likes.", "up": 2, "posted": "2026-03-01"},
            {"text": "Thirty likes.", "up": 30, "down": 10, "posted": "2026-03-05"},
            {"text": "Well well well. " * 60},
            {"text": good},
            {"text": good + " " + good * 3, "parent": "1", "up": 999},
            title=sample[0].title,
            text=sample[0].text,
        ),
        toolkit,
    )
    first = {order: Selection(order, 1).of(reading)[0] for order in ORDERS}
    assert first.pop("random") < 4
    assert first == {"informative": 3, "thumbs": 1, "longest": 2, "oldest": 0, "newest": 1}


def test_comments_beat_the_papers_feature_on_real_articles(real_threads, toolkit):
    readings = [
        *filter(has_keywords_and_comments, read_together(real_threads("nyt-2014"), toolkit))
    ]
    findings = evaluate(readings, keyword_overlaps(readings), Selection(), tops=(1, 5))
    assert findings.gains["comment-text"][0].value >= 0.06
    assert findings.gains["content only"][0].value > 0.1
    assert all(one < five for one, five in findings.by_selection.values())


def test_the_command_lists_ten_whatever_the_keywords_and_evaluates_against_a_table(
    iicon, thread_file, sample, tmp_path
):
    blind = thread_file(
        *(one.model_copy(update={"keywords": ()}) for one in sample), name="blind.jsonl"
    )
    records = iicon.records("related", thread_file(*sample, sample[0]))
    assert records == iicon.records("related", blind)
    assert all(len(set(r["related"]) - {r["article"]}) == 10 for r in records)
    assert set(records[0]["related"][:2]) == {sample[6].url, sample[8].url}

    rows = (
        f"{a.url};{b.url};{'yes' if a.keywords[0] in b.keywords else 'no'}"
        for a in sample
        for b in sample
        if a != b
    )
    (tmp_path / "pairs.csv").write_text("\n".join(["Article;Related;Grade", *rows]))
    options = (
        "--judgments",
        tmp_path / "pairs.csv",
        "--chart",
        tmp_path / "chart.svg",
        "--format",
        "json",
    )
    findings = json.loads(iicon.run("related", blind, *options).stdout)
    assert findings["ndcgs"]["content and comments"]["1"]["value"] > 0.8
    assert (tmp_path / "chart.svg").read_text().count("<polyline") == len(ORDERS)


@pytest.mark.parametrize("threads", [[], [thread()], numbered(thread(), thread("Hello there."))])
def test_every_feature_copes_with_next_to_nothing(threads, toolkit):
    pool = pool_of(read_together(threads, toolkit), Selection())
    values = [pool.feature(name, seed) for name in FEATURES for seed in range(len(threads))]
    assert np.isfinite(values).all()
