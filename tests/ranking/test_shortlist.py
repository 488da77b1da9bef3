import numpy as np
import pytest

from crawling.paragraphs import paragraphs_of
from ranking.assessment import assess
from ranking.rankers.registry import RANKERS
from ranking.reasons import REASONS
from ranking.shortlist import choose
from ranking.text.english import WORD_CUES
from tests.support.threads import plus, reading_of, thread

DULL = ["About time.", "I agree with this.", "Typical council, nothing ever changes round here."]


@pytest.fixture
def shortlist(toolkit):
    def of(one_thread, length=5):
        assessment = assess(reading_of(one_thread, toolkit), RANKERS["blend"], length)
        return [one_thread.comments[position] for position in assessment.shortlist]

    return of


def test_it_holds_five_substantial_comments(shortlist, sample):
    for one_thread in sample:
        assert [len(c.text.split()) > 45 for c in shortlist(one_thread)] == [True] * 5


def test_a_longer_list_begins_with_the_shorter(shortlist, sample):
    assert shortlist(sample[0], 50)[:5] == shortlist(sample[0])


def test_it_is_short_or_empty_when_little_is_good(shortlist, sample):
    best = shortlist(sample[0])[0]
    assert shortlist(plus(sample[0].with_comments([]), *DULL)) == []
    assert shortlist(plus(sample[0].with_comments([best]), *DULL)) == [best]


def test_no_author_appears_twice_but_unknown_authors_are_not_one_person(shortlist, sample):
    def all_by(author):
        comments = (comment.model_copy(update={"author": author}) for comment in sample[0].comments)
        return sample[0].with_comments(comments)

    assert (len(shortlist(all_by("u1"))), len(shortlist(all_by("")))) == (1, 5)


def test_a_near_duplicate_is_left_out(shortlist, sample):
    best = shortlist(sample[0])[0]
    words = best.text.split()
    reworded = " ".join(f"really {word}" if at % 6 == 5 else word for at, word in enumerate(words))
    chosen = {comment.id for comment in shortlist(plus(sample[0], reworded), 50)}
    assert len(chosen & {best.id, "extra1"}) == 1


def test_of_equally_good_comments_it_prefers_another_subject(toolkit):
    texts = ["Parking fees are too high.", "Car parks cost a fortune.", "Otters are back.", "No"]
    reading = reading_of(thread(*texts), toolkit)
    scores = np.array([1.0, 0.99, 0.98, 0.0])
    assert choose(reading, scores, reading.visible, [None] * 4, 2) == [0, 2]


def test_of_equally_good_comments_it_prefers_another_paragraph(toolkit):
    reading = reading_of(thread("Parking fees", "Otters", "Bus lanes", "No"), toolkit)
    scores = np.array([1.0, 0.99, 0.98, 0.0])
    assert choose(reading, scores, reading.visible, [1, 1, 2, None], 2) == [0, 2]


def test_ties_are_not_broken_by_file_order(toolkit, sample):
    def tied_shortlist(comments):
        unvoted = [comment.model_copy(update={"up": 0, "down": 0}) for comment in comments]
        reading = reading_of(sample[0].with_comments(unvoted), toolkit)
        return [unvoted[position].id for position in assess(reading, RANKERS["votes"]).shortlist]

    assert tied_shortlist(sample[0].comments) == tied_shortlist(sample[0].comments[::-1])


@pytest.mark.parametrize("status", ["held", "spam", "removed"])
def test_only_visible_comments_are_suggested(shortlist, sample, status):
    hidden = (comment.model_copy(update={"status": status}) for comment in sample[0].comments)
    assert shortlist(sample[0].with_comments(hidden)) == []


def test_padding_and_pasting_get_nothing_suggested(shortlist, sample):
    article = sample[0].text
    tricks = [
        "The sea wall plan is a big issue for the council and the town. " * 20,
        " ".join(f"The sea wall matters, point {n}." for n in range(40)),
        article,
        f"I agree. {paragraphs_of(article)[1]} {paragraphs_of(article)[3]} Well said.",
        " ".join(word for at, word in enumerate(article.split()) if at % 6),
    ]
    for trick in tricks:
        assert "extra1" not in [c.id for c in shortlist(plus(sample[0], trick), 50)], trick


def test_repeating_a_comment_does_not_raise_its_score(toolkit, sample):
    text = "The promenade floods every winter now, and my neighbours have given up on sandbags."
    once, often = (
        RANKERS["blend"](reading_of(plus(sample[0], " ".join([text] * times)), toolkit)).values[-1]
        for times in (1, 12)
    )
    assert often == pytest.approx(once)


def test_reasons_can_be_checked_and_come_from_the_score(toolkit, sample):
    reading = reading_of(sample[0], toolkit)
    assessment = assess(reading, RANKERS["blend"], 50)
    parts = assessment.scores.parts
    assert sum(parts.values()) == pytest.approx(assessment.scores.values)
    assert set(parts) - {"off_topic"} == {name for names in REASONS.values() for name in names}
    for position, reasons in assessment.shortlist.items():
        assert reasons.signals
        assert reasons.adds
        assert set(reasons.adds) <= set(reading.words[position])
        assert not set(reading.language.terms_of(reasons.adds)) & set(reading.article_terms)
    [about_the_grant] = (
        r for at, r in assessment.shortlist.items() if "overrun" in reading.texts[at]
    )
    assert "national coastal grant" in paragraphs_of(sample[0].text)[about_the_grant.paragraph - 1]


def test_experience_is_claimed_only_of_comments_that_speak_of_their_writer(toolkit, sample):
    claimed = [
        set(reading.words[position])
        for reading in (reading_of(one_thread, toolkit) for one_thread in sample)
        for position, reasons in assess(reading, RANKERS["blend"], 50).shortlist.items()
        if "Speaks from experience" in reasons.signals
    ]
    personal = set(f"{WORD_CUES['oneself']} {WORD_CUES['family']}".split())
    assert len(claimed) > 10
    assert all(words & personal for words in claimed)


@pytest.mark.parametrize("name", ["globe", "yahoo", "nyt-2015"])
def test_real_threads_get_at_least_three(shortlist, real_threads, name):
    assert min(len(shortlist(one_thread)) for one_thread in real_threads(name)) >= 3
