from datetime import UTC, datetime

import openpyxl
import pytest

from core.errors import UserError
from crawling.formats.files import ThreadFiles
from crawling.formats.reading import Choices
from crawling.importing import import_files
from crawling.models import Article
from crawling.spellings import DateOrder
from tests.support.threads import URL

POSTED = datetime(2026, 3, 14, 21, 30, tzinfo=UTC)
CLEAN = f"""url,id,parent,author,comment,date,likes
{URL},1,,Ann,"Yes; well, ""no"".

Really.",2026-03-14T21:30:00Z,1234
{URL}2,1,,Bo,Elsewhere.,2026-03-14T21:30:00Z,0
{URL},2,1,Bo,Use <b> for bold.,2026-03-14T21:30:00Z,
"""


@pytest.fixture
def read(tmp_path):
    def read(content, name="comments.csv", **choices):
        if content is not None:
            (tmp_path / name).write_text(content)
        read.messages = []
        return list(ThreadFiles([tmp_path / name], Choices(**choices), read.messages.append))

    return read


def test_rows_are_gathered_by_article(read):
    first, second = read(CLEAN)
    ann, bo = first.comments
    assert (ann.text, ann.name, ann.up, ann.posted) == (
        'Yes; well, "no".\n\nReally.',
        "Ann",
        1234,
        POSTED,
    )
    assert (bo.text, bo.parent, bo.up, second.url) == ("Use <b> for bold.", "1", None, f"{URL}2")


@pytest.mark.parametrize(
    "change",
    [
        lambda text: text.replace(",", ";").replace("well;", "well,"),
        lambda text: "sep=;\n" + text.replace(",", ";").replace("well;", "well,"),
        lambda text: text.replace(",", "\t").replace("well\t", "well,"),
        lambda text: f"Comments, March,,\n\n,,,\n{text}\n,,,,\n",
        lambda text: text.replace(
            "url,id,parent,author,comment", " Article URL,ID,Parent ID,AUTHOR,Body "
        ),
        lambda text: text.replace(",1234", ',"1,234"').replace(",2,1,", ",2.0,1.0,"),
        lambda text: text.replace(",1234", ",1.234"),
        lambda text: text.replace(",1234", ",1.23400E+03"),
        lambda text: text + text,
    ],
)
def test_a_table_as_spreadsheets_save_it_reads_the_same(read, change):
    assert read(change(CLEAN)) == read(CLEAN)


@pytest.mark.parametrize(
    "spelling",
    [
        *("14/03/2026 21:30", "3/14/26 9:30 PM", "14.03.2026 21:30:00", "2026/03/14 21:30"),
        *('"March 14, 2026 9:30pm"', "14. März 2026 21:30", '"Sat, 14 Mar 2026 22:30:00 +0100"'),
        *("1773523800", "1773523800000", "46095.8958333333", "2026-03-14 16:30:00 EST"),
    ],
)
def test_dates_in_other_spellings(read, spelling):
    assert read(f"url,text,date\n{URL},Hi,{spelling}")[0].comments[0].posted == POSTED


def test_a_date_that_could_be_read_two_ways_is_settled_by_the_file_or_asked_about(read):
    table = f"url,text,date\n{URL},Hi,01/02/2026\n"
    with pytest.raises(UserError, match=r"line 2: '01/02/2026'.*--dates"):
        read(table)
    assert read(table, date_order=DateOrder.MONTH_FIRST)[0].comments[0].posted.month == 1
    assert read(f"{table}{URL},Ho,13/02/2026")[0].comments[0].posted.month == 2


def test_a_workbook_reads_like_the_csv(read, tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["These comments were exported in March"])
    sheet, naive = book.create_sheet("Comments"), POSTED.replace(tzinfo=None)
    for row in [
        ["Export"],
        [],
        ["url", "id", "parent", "author", "comment", "date", "likes"],
        [URL, 1, None, "Ann", 'Yes; well, "no".\n\nReally.', naive, 1234.0],
        [f"{URL}2", 1, None, "Bo", "Elsewhere.", naive, 0],
        [URL, 2.0, 1, "Bo", "Use <b> for bold.", naive],
    ]:
        sheet.append(row)
    book.save(tmp_path / "book.xlsx")
    assert read(None, "book.xlsx") == read(CLEAN)


def test_derived_ids_do_not_depend_on_the_other_rows(read):
    def ids(*texts):
        rows = "".join(f"{URL},Ann,{text}\n" for text in texts)
        return {comment.id for comment in read(f"url,author,text\n{rows}")[0].comments}

    assert len(ids("Yes", "Yes", "No")) == 3
    assert ids("Yes", "Yes", "No") < ids("New", "No", "Yes", "Yes")


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        (f"{URL},2,Hello, world,,", "not a date"),
        (f"{URL},2,Hello,,3,world", "more cells than the header"),
        (f"{URL},1.23457E+11,Hello,,", "rounded by a spreadsheet"),
        (f"{URL},2,Hello,yesterday,", "`posted` is not a date (found 'yesterday')"),
        (f"{URL},2,Hello,,1.5", "`up` is not a whole number"),
        (f"{URL},1,Other words,,", "has the id '1'"),
        (f"{URL},2,,,", "text is empty"),
        (",2,Hello,,", "names no article"),
        (f'{URL},2,"Open,,', "quotation mark is not closed"),
    ],
)
def test_a_bad_row_is_named_with_its_cause_and_the_rest_are_read(read, row, cause):
    [thread] = read(f"url,id,text,date,likes\n{URL},1,Fine,,\n{row}\n")
    [message] = read.messages
    assert (len(thread.comments), "line 3" in message, cause in message) == (1, True, True)


@pytest.mark.parametrize(
    ("header", "doubt"), [("Where,Remark,By", "no column"), ("url,text,body", "could each be")]
)
def test_unclear_columns_are_asked_about_and_can_be_named(read, header, doubt):
    table = f"{header}\n{URL},Hello,Ann\n"
    with pytest.raises(UserError, match=doubt):
        read(table)
    columns = dict(zip(("article", "text", "name"), header.split(","), strict=True))
    [comment] = read(table, columns=columns)[0].comments
    assert (comment.text, comment.name) == ("Hello", "Ann")


@pytest.mark.django_db
def test_new_york_times_files_are_joined_even_if_the_comments_were_imported_first(tmp_path):
    comments, articles = tmp_path / "comments.csv", tmp_path / "articles.csv"
    comments.write_text(
        "approveDate,articleID,commentBody,commentID,commentTitle,commentType,createDate,"
        "editorsSelection,inReplyTo,parentID,recommendations,status,userDisplayName,userID\n"
        "1,5ad,One.<br/><br/>Two &amp; three.,7.0,<br/>,comment,1773523800.0,"
        "True,0,0.0,3.0,approved,Ann,9.0\n"
    )
    articles.write_text(
        f"articleID,headline,pubDate,snippet,webURL\n5ad,Ferries,2026-03-14 08:00:00,S,{URL}\n"
    )
    for paths in ([comments], [comments, articles]):
        assert import_files(ThreadFiles(paths), print, ours=False)["without_text"] == 1
    article = Article.objects.get()
    comment = article.comments.get()
    assert (article.url, article.title, article.published.hour) == (URL, "Ferries", 8)
    assert (comment.key, comment.parent_key, comment.text) == ("7", "", "One.\n\nTwo & three.")
    assert (comment.pick, comment.up, comment.posted) == (True, 3, POSTED)
    with pytest.raises(UserError, match="articles only"):
        list(ThreadFiles([articles]))
