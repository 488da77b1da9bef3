import csv
import json
from io import StringIO

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from annotation.models import Evaluation, Item, Label, TestSet
from crawling.formats.files import ThreadFiles
from crawling.store import store_thread
from tests.support.threads import thread, work

pytestmark = pytest.mark.django_db(transaction=True)


def exported(admin, test_set, name):
    return admin.get(f"/sets/{test_set.pk}/{name}").getvalue()


def test_comments_are_sampled_or_pooled_from_sampled_articles(make_set, sample, source):
    for one in sample[:3]:
        store_thread(one, source)
    sampled = make_set(sample=2, method="random")
    assert (sampled.articles.count(), sampled.items.filter(role="main").count()) == (2, 6)
    pooled = make_set(sample[0], method="pooled", rankers=["longest", "votes"], count=1)
    visible = [comment for comment in sample[0].comments if comment.is_visible]
    best = (
        max(visible, key=key).id for key in (lambda c: len(c.text.split()), lambda c: c.up - c.down)
    )
    assert set(pooled.items.filter(role="main").values_list("key", flat=True)) == set(best)


def test_bias_and_habits_show_who_follows_length_or_the_articles_words(
    make_set, annotators, admin, sample
):
    test_set = make_set(sample[0])
    annotators[0].label_all(test_set, lambda item: min(9, item.words // 10))
    annotators[1].label_all(test_set, lambda item: round(9 * item.overlap))
    annotators[2].label_all(test_set, lambda _: 9)
    by_length, by_overlap, generous = admin.get(f"/sets/{test_set.pk}/agreement/").context["habits"]
    assert min(by_length.with_length, by_overlap.with_overlap) > 0.9 > by_length.with_overlap
    assert (generous.bias > 3, generous.with_length) == (True, None)


@pytest.fixture
def labelled(make_set, annotators, admin):
    texts = ("=SUM(1)", "<br> as typed", "Wide", "Nobody")
    test_set = make_set(thread(*texts, title="Títle", text="The story.\n\nMore."), copies=4)
    given = {"=SUM(1)": (-1, -1, 0, 0), "<br> as typed": (2, None, 3, None), "Wide": (0, 9, 4, 4)}
    for at, annotator in enumerate(annotators):
        for text, values in given.items():
            label, _ = Label.objects.get_or_create(
                item=Item.objects.get(text=text),
                user=annotator.user,
                annotator=annotator.user.username,
            )
            annotator.answer(label, values[at], note="-so, “so”" * (at == 1))
    return test_set


def finals(admin, test_set):
    [line] = exported(admin, test_set, "threads.jsonl").splitlines()
    return [comment.get("label") for comment in json.loads(line)["comments"]]


def test_the_final_label_is_the_lower_median_until_it_is_adjudicated(labelled, admin):
    queue = admin.get(f"/sets/{labelled.pk}/disagreements/").context["cards"]
    assert [item.text for item, _ in queue] == ["Wide", "<br> as typed"]
    assert finals(admin, labelled) == [-1, 2, 4, None]
    admin.post(f"/sets/items/{queue[0][0].pk}/adjudicate/", {"label": 0})
    assert finals(admin, labelled) == [-1, 2, 0, None]
    assert sorted(queue[0][0].labels.values_list("value", flat=True)) == [0, 4, 4, 9]


def test_a_frozen_set_does_not_change(labelled, admin, annotators, source):
    admin.post(f"/sets/{labelled.pk}/freeze/")
    before = exported(admin, labelled, "threads.jsonl")
    store_thread(thread("Edited.", {"status": "removed"}, title="New", text="Rewritten."), source)
    label = Label.objects.filter(user=annotators[0].user).first()
    assert "Not saved" in annotators[0].answer(label, 9).text
    admin.post(f"/sets/items/{label.item_id}/adjudicate/", {"label": 9})
    admin.post(f"/sets/{labelled.pk}/remove/")
    assert exported(admin, labelled, "threads.jsonl") == before


@pytest.mark.parametrize("name", ["labels.csv", "threads.jsonl"])
def test_an_export_imports_again_whole(labelled, admin, tmp_path, name):
    admin.post(f"/sets/items/{Item.objects.get(text='Wide').pk}/adjudicate/", {"label": 4})
    admin.post(f"/sets/{labelled.pk}/freeze/")
    content = exported(admin, labelled, name)
    admin.post("/sets/", {"file": SimpleUploadedFile(name, content)})
    again = TestSet.objects.latest("pk")
    assert again != labelled
    for export in ("labels.csv", "threads.jsonl"):
        assert exported(admin, again, export) == exported(admin, labelled, export)

    (tmp_path / name).write_bytes(content)
    [read] = ThreadFiles([tmp_path / name])
    skip = read.comments[1].labels[1]
    assert (skip.annotator, skip.label, skip.skipped, skip.note, skip.guide) == (
        "ben",
        None,
        True,
        "-so, “so”",
        1,
    )


def test_the_csv_keeps_minus_one_a_number_and_gives_the_same_agreement(
    labelled, admin, iicon, tmp_path
):
    content = exported(admin, labelled, "labels.csv")
    rows = list(csv.reader(StringIO(content.decode("utf-8-sig")), quoting=csv.QUOTE_NONNUMERIC))
    assert rows[1][4:7] == ["'=SUM(1)", "ann", -1]
    (tmp_path / "labels.csv").write_bytes(content)
    on_page = admin.get(f"/sets/{labelled.pk}/agreement/").context["alphas"]["ordinal"].value
    assert iicon.records("agreement", tmp_path / "labels.csv")[0]["alpha_ordinal"] == pytest.approx(
        on_page
    )


def test_the_evaluation_gives_what_the_command_gives_and_goes_on_without_a_broken_ranker(
    make_set, annotators, admin, sample, iicon, tmp_path, monkeypatch
):
    monkeypatch.setenv("IICON_CONTRIEVER", str(tmp_path))
    test_set = make_set(*sample[:3], copies=1, method="random", count=10)
    annotators[0].label_all(test_set, lambda item: min(9, item.up // 5))
    page = admin.post(
        f"/sets/{test_set.pk}/evaluations/", {"rankers": ["votes", "bm25", "contriever"]}
    ).url
    work()
    (tmp_path / "set.jsonl").write_bytes(exported(admin, test_set, "threads.jsonl"))
    by_command = iicon.records(
        "evaluate", tmp_path / "set.jsonl", "--ranker", "bm25", "--ranker", "votes"
    )
    results = Evaluation.objects.get().results
    assert {r["ranker"]: r["auc"] for r in results} == {r["ranker"]: r["auc"] for r in by_command}
    assert 0 < results[0]["unlabelled_at_10"] < 10
    assert "contriever was left out" in admin.get(page).text
    apart = admin.get(f"{page}apart/").context["rows"]
    assert all(len(left) == len(right) > 0 for _, ((_, left), (_, right)) in apart)
    assert apart
