import json
from datetime import UTC, datetime

import pytest

from core.errors import UserError
from crawling.formats import reading, thread_file
from crawling.formats.files import ThreadFiles
from crawling.formats.reading import Input
from tests.support.threads import URL

TEXT = "Café “déjà vu” – 5 €"


@pytest.fixture
def read(tmp_path):
    def read(content):
        path = tmp_path / "in.jsonl"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        with path.open("rb") as stream:
            return list(thread_file.read(Input(path, stream)))

    return read


def line(**comment):
    record = {"url": URL, "comments": [{"id": "1", "text": TEXT, **comment}]}
    return json.dumps(record, ensure_ascii=False)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "windows-1252"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_it_reads_a_file_however_it_was_saved(read, encoding, newline):
    threads = read(f"{line()}{newline} {newline}{line()}".encode(encoding))
    assert [thread.comments[0].text for thread in threads] == [TEXT, TEXT]


def test_unicode_line_separators_do_not_end_a_line(read):
    assert read(line(text="a\u2028b\x85c"))[0].comments[0].text == "a\u2028b\x85c"


@pytest.mark.parametrize("parent", [None, "", 0, "0", "root"])
def test_these_parents_mean_top_level(read, parent):
    assert read(line(parent=parent))[0].comments[0].parent is None


def test_numeric_ids_become_text(read):
    comment = read(line(id=7, parent=3.0, author=12))[0].comments[0]
    assert (comment.id, comment.parent, comment.author) == ("7", "3", "12")


@pytest.mark.parametrize("posted", ["2026-03-01T09:30Z", "2026-03-01 09:30", "2026-03-01T10:30+01"])
def test_times_are_read_as_utc(read, posted):
    assert read(line(posted=posted))[0].comments[0].posted == datetime(
        2026, 3, 1, 9, 30, tzinfo=UTC
    )


def test_characters_that_no_database_takes_are_replaced(read):
    broken = line(text="X").replace("X", r"a\u0000b\ud83d")
    assert read(broken)[0].comments[0].text == "a\ufffdb\ufffd"


@pytest.mark.parametrize(
    ("bad", "cause"),
    [
        ('{"url": ', "it is not JSON"),
        ("[1]", "one JSON object"),
        ("[" * 100_000, "nested too deeply"),
        ('{"comments": []}', '"url" is missing'),
        ('{"url": "javascript:alert(1)"}', '"url" must be a web address'),
        (f'{{"url": "{URL}", "comments": [{{"id": 1}}]}}', 'comment 1: "text" is missing'),
        (f'{{"url": "{URL}", "comments": ["hi"]}}', "comment 1: must be a JSON object"),
        (line(id=""), 'comment 1: "id" should have at least 1'),
        (line(posted="01/02/2026"), '"posted" must be a time such as'),
        (line(label=10), '"label" should be less than or equal to 9'),
        (line(status="gone"), "\"status\" should be 'visible'"),
        (line(up=2**40), '"up" should be less than'),
        (line(text="x" * 100_001), '"text" should have at most 100000'),
        (line().replace("}]", '}, {"id": 1, "text": ""}]'), "2 comments have the id '1'"),
    ],
    ids=lambda value: value[:30],
)
def test_a_bad_line_is_named_with_its_cause_and_the_rest_are_read(read, bad, cause):
    first, problem, last = read(f"{line()}\n\n{bad}\n{line()}\n")
    assert first == last
    assert problem.place == "line 3"
    assert cause in problem.cause


def test_an_overlong_line_is_refused_and_the_next_is_read(read, monkeypatch):
    monkeypatch.setattr(reading, "MAX_LINE_LENGTH", 200)
    problem, good = read(f"{line(text='x' * 900)}\n{line()}")
    assert "longer than 200" in problem.cause
    assert good.comments[0].text == TEXT


def test_pretty_printed_json_gets_one_clear_error(read):
    with pytest.raises(UserError, match="an article a line"):
        read(json.dumps([{"url": URL}], indent=2))


def test_a_missing_file_is_reported_before_any_is_read(tmp_path):
    with pytest.raises(UserError, match="no such file"):
        ThreadFiles([tmp_path / "absent.jsonl"])
