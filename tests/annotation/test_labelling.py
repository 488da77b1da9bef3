import itertools
import re
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from django.db import connection
from django.utils import timezone

from annotation.models import Item, Label
from tests.support.threads import thread

pytestmark = pytest.mark.django_db(transaction=True)


def test_each_comment_goes_to_three_different_people_even_when_they_work_at_once(
    make_set, annotators, sample
):
    test_set = make_set(*sample[:2])

    def work_through(annotator):
        try:
            return list(
                annotator.label_all(test_set, lambda _: 3)
                .order_by("pk")
                .values_list("item__article", "item")
            )
        finally:
            connection.close()

    with ThreadPoolExecutor(4) as pool:
        orders = list(pool.map(work_through, annotators))
    assert Counter(item for order in orders for _, item in order) == dict.fromkeys(
        Item.objects.values_list("pk", flat=True), 3
    )
    assert all(order != sorted(order) for order in orders)
    # They finish one article before they start another.
    assert all(sum(a != b for (a, _), (b, _) in itertools.pairwise(order)) <= 1 for order in orders)


def test_junk_zero_skipped_and_unlabelled_are_four_things(make_set, annotators, admin):
    test_set, (ann, ben, *_) = make_set(thread(*"abcd"), copies=1), annotators
    for value in (-1, 0, None):
        ann.answer(ann.open(test_set), value)
    skipped = Label.objects.get(skipped=True).item
    assert list(
        Label.objects.filter(user=ann.user).order_by("pk").values_list("value", "skipped")
    ) == [(-1, False), (0, False), (None, True), (None, False)]
    assert admin.get(f"/sets/{test_set.pk}/").context["total"].done == 2
    assert ben.open(test_set).item == skipped


def test_work_resumes_a_double_submit_is_one_label_and_back_allows_a_change(make_set, annotators):
    test_set, ann = make_set(thread(*"abc")), annotators[0]
    first = ann.open(test_set)
    assert ann.open(test_set) == first
    assert len({ann.answer(first, 4, note="Hm.").url for _ in range(2)}) == 1
    second = ann.open(test_set)
    assert (Label.objects.count(), f"/label/{first.token}/" in ann.page.text) == (2, True)
    assert ann.answer(first, 0).url == f"/label/{second.token}/"
    assert Label.objects.get(pk=first.pk).value == 0
    assert annotators[1].answer(first, 9).status_code == 404
    assert ann.answer(second, 10).status_code == 400


def test_a_comment_left_open_goes_to_someone_else_in_the_end(make_set, annotators):
    test_set, (ann, ben, *_) = make_set(thread("a"), copies=1), annotators
    ann.open(test_set)
    assert ben.open(test_set) is None
    Label.objects.update(handed_at=timezone.now() - timedelta(hours=2))
    assert ben.open(test_set).item.text == "a"
    assert ann.open(test_set) is None


def test_nothing_but_the_words_reaches_the_annotator_and_a_check_looks_like_any_other(
    make_set, annotators, admin
):
    marks = {
        "text": "<b>Words</b>",
        "name": "Nameworthy",
        "up": 8765,
        "down": 4321,
        "pick": True,
        "label": 7,
    }
    test_set = make_set(
        thread(marks | {"id": "key-one"}, {"text": "<b>Words</b>", "id": "key-two"})
    )
    admin.post(f"/sets/items/{Item.objects.get(key='key-one').pk}/check/", {"label": 6})
    while label := annotators[0].open(test_set):
        annotators[0].answer(label, 5, note="Another’s note")
    pages = []
    while label := annotators[1].open(test_set):
        task = re.search(
            r'<div class="scale".*?<div class="buttons">', annotators[1].page.text, re.S
        )[0]
        pages.append(task.replace(str(label.token), ""))
        without_tokens = re.sub(r"[\w-]{32,}", "", annotators[1].page.text)
        assert not re.search("Nameworthy|8765|4321|key-one|Another|<b>Words", without_tokens)
        annotators[1].answer(label, 5)
    assert pages[0] == pages[1]


def test_practice_comes_first_with_feedback_and_neither_it_nor_checks_count_as_agreement(
    make_set, annotators, admin
):
    test_set = make_set(thread("a", "b", "check"), practice="on", copies=2)
    admin.post(f"/sets/items/{Item.objects.get(text='check').pk}/check/", {"label": 9})
    ann = annotators[0]
    first = ann.open(test_set)
    assert first.item.explanation not in ann.page.text
    assert "The guide would say" in ann.client.get(ann.answer(first, 3).url).text
    for annotator, otherwise in zip(annotators[:3], (8, 0, 0), strict=True):
        annotator.label_all(test_set, lambda item, o=otherwise: {"a": 1, "b": 5}.get(item.text, o))
    context = admin.get(f"/sets/{test_set.pk}/agreement/").context
    assert (context["paired"], context["alphas"]["ordinal"].value) == (2, 1)
    assert [(h.labels, h.checks, h.checks_passed) for h in context["habits"]] == [
        (2, 1, 1),
        (2, 1, 0),
        (0, 1, 0),
    ]


def test_a_label_records_the_guide_that_its_annotator_had(make_set, annotators, admin):
    test_set, ann = make_set(thread(*"ab")), annotators[0]
    first = ann.open(test_set)
    admin.post("/sets/guide/", {"text": "# <Be> brief\r\n3  Fine."})
    ann.answer(first, 3)
    ann.answer(ann.open(test_set), 3, guide=ann.page.context["guide"].version)
    assert "&lt;Be&gt; brief" in ann.page.text
    assert list(Label.objects.order_by("pk").values_list("guide", flat=True)) == [1, 2]
    assert "Highly informative" in admin.get("/sets/guide/1/").text
