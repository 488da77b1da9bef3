"""Full-text search of articles and comments, by the database's own index."""

import re
from typing import Any, TypeVar

from django.db import connection
from django.db.models import QuerySet

from core.sqlite.base import empty_the_log
from crawling.models import Article, Comment
from crawling.store import id_range

Row = TypeVar("Row", Article, Comment)

INDEXED = {"crawling_article": ("title", "text"), "crawling_comment": ("text",)}
PHRASE_OR_WORD = re.compile(r'["\u201c]([^"\u201d]+)["\u201d]|(\S+)')
WORD = re.compile(r"[^\W_]+")
MOST_PHRASES = 12
# PostgreSQL refuses a document with more than a megabyte of distinct words.
INDEXED_CHARACTERS = 200_000
PAGES_MERGED_AT_ONCE = 200
FIRST_SPAN, SPAN_GROWTH = 4_000, 8


def phrases_in(query: str) -> list[str]:
    """Only letters and digits are kept, so nothing typed can act as an operator."""
    found = (WORD.findall(quoted or word) for quoted, word in PHRASE_OR_WORD.findall(query[:500]))
    return [" ".join(words) for words in found if words][:MOST_PHRASES]


def matching(rows: QuerySet[Row], query: str, count: int, top: int) -> list[Row]:
    """Those with every word and quoted phrase, from the id `top` downwards."""
    found: list[Row] = []
    # PostgreSQL's index has no order, and a common word is in too many rows to sort them all.
    span = FIRST_SPAN if connection.vendor == "postgresql" else top
    while top > 0 and len(found) < count:
        found += _between(rows, query, top - span + 1, top)[: count - len(found)]
        top, span = top - span, span * SPAN_GROWTH
    return found


def matching_in(article: Article, query: str) -> set[int]:
    found = _between(article.comments.all(), query, *id_range(article))
    return set(found.values_list("pk", flat=True))


def _between(rows: QuerySet[Row], query: str, first: int, last: int) -> QuerySet[Row]:
    table, expression = rows.model._meta.db_table, _expression(query)
    if not expression:
        return rows.none()
    if connection.vendor == "postgresql":
        # Apart from the limit, which would tempt the planner to read row after row instead.
        ids = (
            f"SELECT id FROM {table} WHERE words @@ websearch_to_tsquery('english', %s) "
            "AND id BETWEEN %s AND %s"
        )
        condition = f"{table}.id = ANY (ARRAY ({ids}))"
        return rows.extra(where=[condition], params=[expression, first, last]).order_by("-pk")
    index = f"{table}_words"
    # The plus keeps SQLite from asking the index once for each row, and the order lets it stop.
    return rows.extra(
        tables=[index],
        where=[
            f"{index} MATCH %s",
            f"{index}.rowid BETWEEN %s AND %s",
            f"{table}.id = +{index}.rowid",
        ],
        params=[expression, first, last],
        order_by=[f"-{index}.rowid"],
    )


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


def _for_postgresql(table: str, is_new: bool) -> list[str]:
    """Stored in a column, or checking a phrase would mean parsing each candidate's text again."""
    text = " || ' ' || ".join(INDEXED[table])
    return [
        f"ALTER TABLE {table} ADD COLUMN IF NOT EXISTS words tsvector GENERATED ALWAYS AS "
        f"(to_tsvector('english', left({text}, {INDEXED_CHARACTERS}))) STORED",
        f"CREATE INDEX IF NOT EXISTS {table}_words ON {table} USING gin (words)",
    ]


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
