"""`rank`, `evaluate` and `train`, run as real processes."""

import subprocess
import sys

import pytest

from crawling.threads import Status
from tests.support.threads import thread

pytestmark = pytest.mark.usefixtures("encoder")


def test_rank_scores_every_comment_suggests_five_and_stores_nothing(iicon, thread_file, sample):
    records = iicon.records("rank", thread_file(sample[0]))
    assert [(r["article"], r["comment"]) for r in records] == [
        (sample[0].url, comment.id) for comment in sample[0].comments
    ]
    assert sorted(r["suggested"] for r in records if r["suggested"]) == [1, 2, 3, 4, 5]
    assert all(0 <= r["uncivil"] <= 1 and 0 <= r["spam"] <= 1 for r in records)
    assert not (iicon.home / "iicon.sqlite3").exists()


def test_the_table_carries_no_terminal_codes(iicon, thread_file):
    path = thread_file(thread({"id": "\x1b[2J", "text": "\x1b]0;hi\x07 [red]x"}, title="\x1b[31m"))
    table = iicon.run("rank", path).stdout
    assert "[red]x" in table
    assert "\x1b" not in table


def test_default_ranking_needs_no_torch(iicon, thread_file, sample):
    command = [
        sys.executable,
        "-X",
        "importtime",
        *iicon.command("rank", thread_file(sample[0]))[1:],
    ]
    imports = subprocess.run(command, env=iicon.env, capture_output=True, text=True).stderr
    assert " onnxruntime\n" in imports
    assert " torch\n" not in imports


def test_rank_without_the_encoder_names_the_way_out(iicon, thread_file, sample):
    iicon.lose_the_encoder()
    path = thread_file(sample[0])
    assert "--ranker dlm" in iicon.run("rank", path, status=1).stderr
    assert len(iicon.records("rank", path, "--ranker", "dlm")) == len(sample[0].comments)


def test_evaluate_reproduces_the_length_baseline(iicon, data):
    [longest] = iicon.records("evaluate", data("nyt-2014"), "--ranker", "longest")
    assert round(longest["auc"], 3) == 0.726
    assert round(longest["length_matched_accuracy"], 2) == 0.51


def test_evaluate_prints_every_metric_for_every_ranker(iicon, thread_file, picked_sample):
    def labelled(comment):
        return comment.model_copy(update={"label": min(9, comment.up // 6)})

    path = thread_file(*(t.with_comments(map(labelled, t.comments)) for t in picked_sample[:3]))
    donor = thread({"text": picked_sample[5].text, "pick": True})
    tables = iicon.run("evaluate", path, "--intruders", thread_file(donor, name="other")).stdout
    for heading in (
        "AUC",
        "length-matched",
        "labels from 7",
        "Recall of picks",
        "nDCG",
        "Intruders",
    ):
        assert heading in tables
    assert tables.count("\ndlm-inverted ") == tables.count("\nblend ") == 9


def test_evaluate_with_nothing_to_measure_is_an_error(iicon, thread_file):
    assert "--truth" in iicon.run("evaluate", thread_file(thread("One")), status=1).stderr


def test_models_trained_on_stored_threads_alone_are_the_ones_that_rank_uses(
    iicon, thread_file, picked_sample
):
    def marked(comment):
        is_spam = ".example" in comment.text or "!!" in comment.text or comment.up <= 2
        return comment.model_copy(update={"status": Status.SPAM if is_spam else Status.VISIBLE})

    path = thread_file(*(t.with_comments(map(marked, t.comments)) for t in picked_sample))
    shipped = iicon.records("rank", path)
    iicon.run("import", path)
    first, again = (iicon.records("train", "blend")[0] for _ in range(2))
    assert "auc_before" in first
    assert "auc_before" not in again
    assert "flags nothing as uncivil" in iicon.run("train", "screening").stderr
    refitted = iicon.records("rank", path)
    for field in ("score", "spam"):
        assert [r[field] for r in refitted] != [r[field] for r in shipped]
    assert (
        "blend was trained on 12 articles"
        in iicon.run("evaluate", path, "--ranker", "blend").stderr
    )


def test_a_clm_trained_on_a_file_is_what_rank_and_the_workers_load(
    iicon, thread_file, picked_sample, tiny_checkpoints
):
    path = thread_file(*picked_sample)
    [result] = iicon.records("train", "clm", path, "--base", tiny_checkpoints / "BertModel")
    assert 0 <= result["auc_trained"] <= 1
    best = max(record["score"] for record in iicon.records("rank", path, "--ranker", "clm"))
    assert best > 1, "the untrained ranker gives cosines"

    iicon.env["IICON_RANKER"] = "clm"
    iicon.run("import", path)
    iicon.start()
    iicon.wait_for_jobs()
    assert iicon.count(f"ranking_score WHERE ABS(value - {best}) < 1e-6") >= 1
