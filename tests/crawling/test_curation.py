import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from crawling.curation import curate
from crawling.curation.cleaning import clean
from crawling.curation.padding import without_padding
from tests.support.threads import thread

SAID = "The ferry timetable was cut twice last winter without any notice."
EARLY, LATE = "2026-03-01T09:00:00Z", "2026-03-01T10:00:00Z"


@pytest.mark.parametrize(
    ("raw", "curated"),
    [
        ("“It’s ﬁne”\u200b\u00a0ＯＫ", '"It\'s fine" OK'),
        ("cafe\u0301", "café"),
        ("What?!?! *Really*..... ~~no~~", "What? Really ... no"),
        ("one\n\n*****\n\ntwo", "one\ntwo"),
        ("Write to a.b+c@mail.example today", "Write to today"),
        ("@sam_k: yes, and @Zoë too. Meet @ 5.", "yes, and too. Meet @ 5."),
        (
            "See https://x.example/news/2026/sea-wall_plan.html?utm_source=a.",
            "See sea wall plan.",
        ),
        ("www.x.example/r%C3%A9forme-des-retraites", "réforme des retraites"),
        ("https://x.example", ""),
    ],
)
def test_it_cleans(raw, curated):
    assert clean(raw) == curated


@pytest.mark.parametrize(
    "text",
    ["Größe, año, Łódź", "Это важно.", "यह ज़रूरी है।", "这很重要。", "می\u200cخواهم", "$5.50 or 10%"],
)
def test_accents_and_other_scripts_survive(text):
    assert clean(text) == text


@settings(derandomize=True, deadline=None)
@given(st.lists(st.text(), max_size=4))
def test_any_text_is_curated_and_the_original_kept(texts):
    before = thread(*texts)
    assert len(curate(before)) == len(texts)
    assert before == thread(*texts)


@pytest.mark.parametrize(
    ("quoter", "original"),
    [
        ({"text": f"> {SAID}\nNot so."}, {}),
        ({"text": f"“{SAID}” Not so."}, {}),
        ({"text": f"{SAID} Not so.", "parent": "2"}, {}),
        ({"text": f"{SAID} Not so.", "posted": LATE}, {"posted": EARLY}),
        ({"text": '"cut twice last winter" Not so.', "parent": "2"}, {}),
    ],
)
def test_quoted_words_are_credited_to_their_writer(quoter, original):
    assert curate(thread(quoter, {"text": SAID, **original})) == ["Not so.", SAID]


def test_file_order_is_no_evidence_of_who_quoted_whom():
    assert curate(thread(SAID, SAID)) == [SAID, SAID]


def test_a_comment_posted_again_after_removal_keeps_its_words():
    first = {"text": SAID, "posted": EARLY, "status": "removed"}
    assert curate(thread(first, {"text": SAID, "posted": LATE}))[1] == SAID


def test_other_quotations_and_comparisons_stay():
    text = 'The mayor said "we have no money left".\n> 50% of us disagree.'
    assert curate(thread(SAID, {"text": text, "parent": "1"}))[1] == text


def test_reply_cycles_and_very_deep_chains_do_no_harm():
    chain = [{"text": f"Reply {n}", "parent": str(n + 1)} for n in range(1, 5000)]
    assert curate(thread(*chain, {"text": "Last", "parent": "1"}))[-1] == "Last"


def test_repetition_and_pasted_article_text_are_padding():
    texts = [f"{SAID} {SAID} {SAID}", "So true. " * 30, f"I agree. {SAID}"]
    assert without_padding(texts[:2], "") == [SAID, "So true."]
    assert without_padding(texts[2:], SAID) == ["I agree."]
