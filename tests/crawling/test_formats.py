"""Platform exports, and what every file format must do."""

import gzip
import json

import pytest

from core.errors import UserError
from crawling.formats import files
from crawling.formats.files import FORMATS, ThreadFiles
from tests.support.needs import shared_file
from tests.support.threads import URL

TEXT = "Café “déjà vu”: 1 < 2"
HTML = "Café “déjà vu”: 1 &lt; 2"


def wxr(*items):
    return (
        '<?xml version="1.0" encoding="UTF-8"?>\n'
        '<rss xmlns:wp="http://wordpress.org/export/1.2/"><channel>\n'
        + "".join(items)
        + "</channel></rss>"
    )


def item(status="publish", extra="", **comment):
    fields = {"id": 7, "approved": 1, "content": f"<![CDATA[{HTML}]]>"} | comment
    entry = "".join(f"<wp:comment_{k}>{v}</wp:comment_{k}>" for k, v in fields.items())
    return (
        f"<item><link>{URL}</link><wp:status>{status}</wp:status>{extra}\n"
        f"<wp:post_type>post</wp:post_type><wp:comment>{entry}</wp:comment></item>\n"
    )


RECORD = {"id": 7, "body": HTML, "status": "visible", "isoDateTime": None}
ONE_COMMENT = {
    "wxr": wxr(item()),
    "disqus": '<disqus xmlns="http://disqus.com" xmlns:dsq="http://disqus.com/disqus-internals">\n'
    f'<post dsq:id="7"><message><![CDATA[{HTML}]]></message><thread dsq:id="1"/></post>\n'
    f'<thread dsq:id="1"><link>{URL}</link></thread></disqus>',
    "guardian": json.dumps(
        {"discussion": {"webUrl": URL, "comments": [RECORD]}}, indent=1, ensure_ascii=False
    ),
    "threads": json.dumps({"url": URL, "comments": [{"id": 7, "text": TEXT}]}, ensure_ascii=False),
    "table": f"url,id,text\n{URL},7,{TEXT}\n",
}


@pytest.fixture
def read(tmp_path):
    def read(content):
        (tmp_path / "export").write_bytes(
            content if isinstance(content, bytes) else content.encode()
        )
        read.messages = []
        return list(ThreadFiles([tmp_path / "export"], report=read.messages.append))

    return read


def sample(read, name):
    return read(shared_file(f"samples/{name}").read_bytes())


@pytest.mark.parametrize("name", FORMATS)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "windows-1252"])
@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_every_format_is_recognised_and_read_however_it_was_saved(read, name, encoding, pack):
    [thread] = read(pack(f"\n{ONE_COMMENT[name]}".replace("\n", "\r\n").encode(encoding)))
    assert (thread.url, [(c.id, c.text) for c in thread.comments]) == (URL, [("7", TEXT)])


@pytest.mark.parametrize("name", FORMATS)
def test_a_download_that_was_cut_off_says_so(read, name):
    with pytest.raises(UserError, match="cut off"):
        read(gzip.compress(ONE_COMMENT[name].encode())[:-12])


def test_a_file_that_unpacks_without_end_is_refused(read, monkeypatch):
    monkeypatch.setattr(files, "ALWAYS_UNPACKED_BYTES", 1000)
    with pytest.raises(UserError, match="100 times"):
        read(gzip.compress(b"\n" * 1_000_000))


@pytest.mark.parametrize("entity", ['"ha ha"', 'SYSTEM "file:///etc/hostname"'])
def test_xml_entities_are_not_expanded(read, entity):
    with pytest.raises(UserError, match="entities"):
        read(wxr(item(content="&e;")).replace("<rss", f"<!DOCTYPE rss [<!ENTITY e {entity}>]><rss"))


def test_xml_that_breaks_off_keeps_what_came_before_and_names_the_line(read):
    assert len(read(wxr(item(content="a\x0bb"), item())[:-60])) == 1
    assert "line 6: the XML is damaged or cut off" in read.messages[0]


def test_wxr_leaves_out_what_the_public_cannot_see(read):
    hidden = [item("draft"), item("private"), item(extra="<wp:post_password>x</wp:post_password>")]
    entries = [
        item(approved=0),
        item(approved="spam"),
        item(approved="trash"),
        item(type="pingback"),
    ]
    statuses = [[c.status for c in thread.comments] for thread in read(wxr(*hidden, *entries))]
    assert statuses == [["held"], ["spam"], ["removed"], []]


def test_the_wordpress_test_export(read):
    threads = sample(read, "wordpress/themeunittestdata.wordpress.xml")
    comments = [comment for thread in threads for comment in thread.comments]
    assert (len(comments), sum(c.status == "held" for c in comments)) == (33 - 4 - 1, 3)
    assert not {"Draft", "Scheduled"} & {thread.title for thread in threads}
    assert not any("@" in comment.author for comment in comments)
    assert read.messages == []


def test_the_disqus_exports(read):
    regular, orphaned, untitled = sample(read, "disqus/export-isso.xml")
    assert [(c.id, c.parent, c.status) for c in regular.comments] == [
        ("4", None, "visible"),
        ("5", "4", "visible"),
        ("9", None, "removed"),
        ("11", "9", "visible"),
    ]
    assert (orphaned.url, untitled.title) == ("https://unknown.invalid/disqus-1337", "")
    comments = [c for thread in sample(read, "disqus/export-radio-t.xml") for c in thread.comments]
    assert sorted(c.status for c in comments) == ["spam", *["visible"] * 4]
    assert comments[1].text.endswith("improvements-in-windows-explorer.aspx")


def test_the_guardians_replies(read):
    [threaded] = sample(read, "guardian/discussion-threaded.json")
    assert [c.text for c in threaded.comments if not c.is_visible] == [""] * 5
    assert len(sample(read, "guardian/discussion-unthreaded-legacy.json")[0].comments) == 45
    first, *replies = sample(read, "guardian/comment-with-replies.json")[0].comments
    assert (first.up, replies[0].parent) == (45, first.id)
    assert sample(read, "guardian/error-page-past-end.json") == []
    assert "it is an error message" in read.messages[0]


@pytest.mark.parametrize(
    "content", [b"<html><body>Hello", b"%PDF-1.7", b"\x89PNG\r\n\x1a\n\0\0\0\r"]
)
def test_another_kind_of_file_gets_the_list_of_those_that_work(read, content):
    with pytest.raises(UserError, match="is not a thread file, a WordPress"):
        read(content)
