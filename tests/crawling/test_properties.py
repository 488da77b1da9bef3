"""What must hold of any input. The examples are seeded, so every run tries the same ones."""

import csv
import gzip
from io import StringIO
from urllib.parse import quote

import pytest
from django.db import transaction
from hypothesis import HealthCheck, given, reject, settings
from hypothesis import strategies as st

from core.errors import UserError
from crawling.addresses import article_key, normalise
from crawling.curation import curate
from crawling.curation.cleaning import clean
from crawling.curation.padding import without_padding
from crawling.curation.runs import ASCII_WORD, WORD, words_of
from crawling.formats.files import ThreadFiles
from crawling.formats.thread_file import thread_line
from crawling.store import store_thread, stored_threads
from crawling.threads import Status, Thread
from tests.support.needs import shared_file

seeded = settings(derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))

anything = st.text(st.characters(exclude_categories=()), max_size=40)
phrases = st.lists(st.sampled_from(['"', ">", "\n", "@a", "www.b.c/d", *"wxyz"]), max_size=30)
texts = anything | phrases.map(" ".join)
segments = st.text(st.characters(codec="utf-8"), min_size=1, max_size=8).map(
    lambda text: quote(text, safe="")
)
times = st.none() | st.datetimes().filter(lambda moment: 1 < moment.year < 9999)
counts = st.none() | st.integers(0, 2**31 - 1)
labels = st.none() | st.integers(-1, 9)
comments = st.fixed_dictionaries(
    {
        "parent": st.none() | st.integers(0, 6),
        **dict.fromkeys(("author", "name"), anything),
        "text": texts,
        "status": st.sampled_from(Status),
        **dict.fromkeys(("posted", "edited"), times),
        **dict.fromkeys(("up", "down"), counts),
        "up_by": st.none() | st.lists(anything, max_size=2),
        "pick": st.none() | st.booleans(),
        "label": labels,
        "labels": st.lists(st.fixed_dictionaries({"label": labels, "note": anything}), max_size=2),
    }
)
threads = st.builds(
    lambda records, **article: Thread(
        url="https://news.example/a",
        comments=[{"id": number, **one} for number, one in enumerate(records, start=1)],
        **article,
    ),
    st.lists(comments, max_size=6),
    title=anything,
    text=texts,
    published=times,
    keywords=st.lists(anything, max_size=2),
)


def read(path, content):
    path.write_bytes(content)
    return list(ThreadFiles([path], report=lambda _: None))


@seeded
@given(threads)
def test_curation_adds_no_word_and_does_not_depend_on_the_order_of_comments(thread):
    curated = curate(thread)
    for comment, text in zip(thread.comments, without_padding(curated, thread.text), strict=True):
        assert len(words_of(text)) <= len(words_of(clean(comment.text)))
        assert "\x00" not in text
    assert curate(thread.with_comments(thread.comments[::-1])) == curated[::-1]


@seeded
@given(st.text(st.characters(codec="ascii")))
def test_both_word_patterns_agree_on_ascii(text):
    assert ASCII_WORD.findall(text) == WORD.findall(text)


@seeded
@given(st.lists(segments, max_size=3), st.lists(st.tuples(segments, segments), max_size=3))
def test_an_address_has_one_normal_form_however_it_is_shared(path, pairs):
    query = [f"x{name}={value}" for name, value in pairs]
    plain = f"https://news.example/{'/'.join(path)}?{'&'.join(query)}"
    shared = f"http://WWW.News.Example:80/{'/'.join(path)}/?{'&'.join(['utm_a=1', *query[::-1]])}#c"
    assert normalise(normalise(plain)) == normalise(plain) == normalise(shared)
    assert article_key(plain) != article_key(plain.replace("?", "/more?", 1))


@seeded
@given(anything)
def test_any_address_that_is_accepted_has_a_key(rest):
    try:
        thread = Thread(url=f"https://news.example/{rest}")
    except ValueError:
        reject()
    assert article_key(thread.url) == article_key(normalise(thread.url))


@seeded
@given(threads, st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]), st.booleans())
def test_a_thread_file_is_read_as_it_was_written(tmp_path, thread, encoding, is_packed):
    content = thread_line(thread).encode(encoding)
    [found] = read(tmp_path / "a.jsonl", gzip.compress(content) if is_packed else content)
    assert thread_line(found) == thread_line(Thread.model_validate_json(thread_line(thread)))


@seeded
@given(
    st.lists(st.text('ab é€,;"\t\n', max_size=20).map(lambda text: f"x{text}x"), min_size=1),
    st.sampled_from(",;\t"),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "windows-1252"]),
)
def test_a_table_gives_back_its_cells(tmp_path, cells, separator, encoding):
    table = StringIO()
    rows = [("https://news.example/a", number, cell) for number, cell in enumerate(cells, start=1)]
    csv.writer(table, delimiter=separator).writerows([("url", "id", "text"), *rows])
    [found] = read(tmp_path / "a.csv", table.getvalue().encode(encoding))
    assert [comment.text.split() for comment in found.comments] == [c.split() for c in cells]


@pytest.fixture(scope="module")
def real_files():
    found = [path for path in shared_file("samples").rglob("*.*") if path.stat().st_size < 60_000]
    return [
        (p.suffix, p.read_bytes()) for p in sorted(found) if p.suffix in (".xml", ".json", ".csv")
    ]


@settings(seeded, max_examples=300)
@given(st.data())
def test_a_damaged_file_is_read_or_refused_and_never_crashes(tmp_path, real_files, data):
    suffix, content = real_files[data.draw(st.integers(0, len(real_files) - 1))]
    for _ in range(data.draw(st.integers(1, 3))):
        start, length = data.draw(st.integers(0, len(content))), data.draw(st.integers(0, 40))
        content = content[:start] + data.draw(st.binary(max_size=4)) + content[start + length :]
    try:
        assert all(isinstance(one, Thread) for one in read(tmp_path / f"a{suffix}", content))
    except UserError as refusal:
        assert f"a{suffix}" in str(refusal)  # noqa: PT017


@settings(seeded, max_examples=60)
@given(threads)
def test_export_import_and_export_again_gives_the_same_line(source, tmp_path, thread):
    def through_the_database(one):
        with transaction.atomic():
            store_thread(one, source)
            [line] = map(thread_line, stored_threads())
            assert not store_thread(one, source).is_changed
            transaction.set_rollback(True)
        return line

    exported = through_the_database(thread)
    assert through_the_database(read(tmp_path / "a.jsonl", exported.encode())[0]) == exported
