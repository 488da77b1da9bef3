import pytest

from ranking.assessment import assess
from ranking.rankers.registry import RANKERS
from ranking.reading import read_together
from ranking.screening import screen
from tests.support.threads import URL, reading_of, thread

FAIR = "The library hours were cut in spring, and the evening classes had to move to the school."
RUDE = "Shut up, you pathetic idiot. You are a disgusting liar and so is that clown of a mayor."
SPAM = "Check out my channel and subscribe to earn free cash: https://cash.example/now"
EARLY, LATE = "2026-03-01T09:00:00Z", "2026-03-01T10:00:00Z"


def test_it_tells_rudeness_and_spam_from_fair_comment(toolkit):
    screening = screen(reading_of(thread(FAIR, RUDE, SPAM, ""), toolkit))
    assert list(screening.uncivil >= 0.5) == [False, True, False, False]
    assert list(screening.spam >= 0.5) == [False, False, True, False]


def test_a_flagged_comment_keeps_its_score_and_stays_off_the_shortlist(toolkit):
    assessment = assess(reading_of(thread(f"{RUDE} {SPAM}", FAIR), toolkit), RANKERS["longest"])
    assert assessment.scores.values.argmax() == 0
    assert list(assessment.shortlist) == [1]


@pytest.mark.parametrize(
    ("copies", "flagged"),
    [
        ([{"author": "a"}] * 3, [True] * 3),
        ([{"author": "a"}, {"author": "b"}], [True, True]),
        ([{"author": "a"}, {"author": "a"}], [False, False]),
        ([{"author": "b", "posted": LATE}, {"author": "a", "posted": EARLY}], [True, False]),
        ([{"author": "a", "status": "removed"}, {"author": "b"}], [False, False]),
    ],
    ids=["flood", "two accounts", "double click", "copied later", "posted again"],
)
def test_copies_within_a_thread(toolkit, copies, flagged):
    reading = reading_of(thread(*({"text": FAIR, **copy} for copy in copies)), toolkit)
    assert list(screen(reading).flagged) == flagged


def test_copies_across_threads_are_flagged_unless_they_are_short(toolkit):
    threads = [
        thread(FAIR, "Well said."),
        thread(f"{FAIR.upper()} 42!", "Well said.", url=f"{URL}2"),
    ]
    for reading in read_together(threads, toolkit):
        assert list(screen(reading).pasted) == [True, False]


def test_an_article_on_two_lines_is_no_copy_of_itself(toolkit):
    assert not screen(read_together([thread(FAIR), thread(FAIR)], toolkit)[0]).pasted.any()
