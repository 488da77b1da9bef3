"""Full-text search of articles and comments, by the database's own index."""

import re
from typing import Any, TypeVar

from django.db import connection
from django.db.models import Max, Min, QuerySet

from core.sqlite.base import empty_the_log
from crawling.models import Article, Comment

Row = TypeVar("Row", Article, Comment)

INDEXED = {"crawling_article": ("title", "text"), "crawling_comment": ("text",)}
PHRASE_OR_WORD = re.compile(r'["\u201c]([^"\u201d]+)["\u201d]|(\S+)')
WORD = re.compile(r"[^\W_]+")
MOST_PHRASES = 12
# PostgreSQL refuses a document with more than a megabyte of distinct words.
INDEXED_CHARACTERS = 200_000
PAGES_MERGED_AT_ONCE = 200


def phrases_in(query: str) -> list[str]:
    """Only letters and digits are kept, so nothing typed can act as an operator."""
    found = (WORD.findall(quoted or word) for quoted, word in PHRASE_OR_WORD.findall(query[:500]))
    return [" ".join(words) for words in found if words][:MOST_PHRASES]


def matching(rows: QuerySet[Row], query: str) -> QuerySet[Row]:
    """Those with every word and quoted phrase, the last stored first."""
    table, expression = rows.model._meta.db_table, _expression(query)
    if not expression:
        return rows.none()
    if connection.vendor == "postgresql":
        condition = f"{_document(table)} @@ websearch_to_tsquery('english', %s)"
        return rows.extra(where=[condition], params=[expression]).order_by("-pk")
    # The plus keeps SQLite from asking the index once for each row, and the order lets it stop.
    return rows.extra(
        tables=[f"{table}_words"],
        where=[f"{table}_words MATCH %s", f"{table}.id = +{table}_words.rowid"],
        params=[expression],
        order_by=[f"-{table}_words.rowid"],
    )


def matching_in(article: Article, query: str) -> set[int]:
    comments = matching(article.comments.all(), query)
    if connection.vendor == "sqlite":
        span = article.comments.aggregate(first=Min("pk", default=0), last=Max("pk", default=0))
        within = "crawling_comment_words.rowid BETWEEN %s AND %s"
        comments = comments.extra(where=[within], params=[span["first"], span["last"]])
    return set(comments.values_list("pk", flat=True))


def install_index(**kwargs: Any) -> None:
    """After every migration, since SQLite drops a table's triggers when it alters the table."""
    existing = connection.introspection.table_names()
    statements = _for_postgresql if connection.vendor == "postgresql" else _for_sqlite
    with connection.cursor() as cursor:
        for table in INDEXED.keys() & existing:
            for statement in statements(table, f"{table}_words" not in existing):
                cursor.execute(statement)


def purge_index() -> None:
    """Deleted words stay in SQLite's index until its parts are merged, and in its log."""
    if connection.vendor != "sqlite":
        return
    merge = "INSERT INTO crawling_comment_words (crawling_comment_words, rank) VALUES ('merge', %s)"
    with connection.cursor() as cursor:
        # A little at a time, so that editors need not wait. A negative size starts a whole merge.
        pages, changes = -PAGES_MERGED_AT_ONCE, None
        while changes is None or changes > 1:
            before = connection.connection.total_changes
            cursor.execute(merge, [pages])
            pages, changes = PAGES_MERGED_AT_ONCE, connection.connection.total_changes - before
        if not connection.in_atomic_block:
            empty_the_log()


def _expression(query: str) -> str:
    return " ".join(f'"{phrase}"' for phrase in phrases_in(query))


def _document(table: str) -> str:
    text = " || ' ' || ".join(f"{table}.{column}" for column in INDEXED[table])
    return f"to_tsvector('english', left({text}, {INDEXED_CHARACTERS}))"


def _for_postgresql(table: str, is_new: bool) -> list[str]:
    return [f"CREATE INDEX IF NOT EXISTS {table}_words ON {table} USING gin ({_document(table)})"]


def _for_sqlite(table: str, is_new: bool) -> list[str]:
    index, columns = f"{table}_words", ", ".join(INDEXED[table])
    new, old = (", ".join(f"{row}.{c}" for c in ("id", *INDEXED[table])) for row in ("new", "old"))
    add = f"INSERT INTO {index} (rowid, {columns}) VALUES ({new});"
    drop = f"INSERT INTO {index} ({index}, rowid, {columns}) VALUES ('delete', {old});"
    trigger = f"CREATE TRIGGER IF NOT EXISTS {index}"
    return [
        f"CREATE VIRTUAL TABLE IF NOT EXISTS {index} USING fts5 ({columns}, content={table}, "
        "content_rowid=id, columnsize=0, tokenize='porter unicode61 remove_diacritics 2')",
        f"{trigger}_insert AFTER INSERT ON {table} BEGIN {add} END",
        f"{trigger}_delete AFTER DELETE ON {table} BEGIN {drop} END",
        f"{trigger}_update AFTER UPDATE OF {columns} ON {table} WHEN ({new}) != ({old}) "
        f"BEGIN {drop} {add} END",
        *([f"INSERT INTO {index} ({index}) VALUES ('rebuild')"] if is_new else []),
    ]
