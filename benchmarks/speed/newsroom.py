"""A running installation of a million comments, used over HTTP."""

import random
import re
import shutil
import subprocess
import time
from collections.abc import Iterator

from benchmarks.speed.corpus import url_of, write
from benchmarks.speed.measuring import (
    Bench,
    peak_megabytes,
    report,
    run_iicon,
    seconds_for,
    spread,
)
from core.hashing import digest
from tests.support.installation import Installation
from tests.support.logged_in import LoggedIn
from tests.support.servers import PostgreSQL

COMMENTS_AN_ARTICLE = 50
LONG_THREADS = {"longest": 10_000, "long": 2_000}
REQUESTS = 100


def on_both_databases(bench: Bench) -> None:
    kept, backup = bench.installation("newsroom"), bench.folder / "newsroom.zip"
    if not backup.exists():
        _build(bench, kept)
        report("`backup`", f"{run_iicon(kept, 'backup', backup)}")
    iicon = bench.installation("sqlite")
    shutil.copytree(kept.home, iicon.home)
    _use(bench, iicon, "SQLite")
    shutil.rmtree(iicon.home)
    with PostgreSQL(durable=True) as server:
        key = (kept.home / "secret_key").read_text().strip()
        iicon.env |= {"DATABASE_URL": server.new_database(), "IICON_SECRET_KEY": key}
        report("`restore` into PostgreSQL", run_iicon(iicon, "restore", backup))
        _use(bench, iicon, "PostgreSQL")
        _import(bench, iicon, bench.comments // 10, "into PostgreSQL", "more")
    shutil.rmtree(iicon.home)


def related_articles(bench: Bench) -> None:
    for articles in (bench.comments // 100, bench.comments // 10):
        iicon = bench.installation(f"related-{articles}")
        iicon.call("core.installation:prepare")
        timed = iicon.call("benchmarks.speed.related:time_look_ups", articles)
        report(f"Related articles among {articles:,}, p95", timed.strip())


def _import(bench: Bench, iicon: Installation, comments: int, where: str, name: str) -> None:
    threads = bench.corpus.newsroom(comments // COMMENTS_AN_ARTICLE, comments, name)
    timed = run_iicon(iicon, "import", write(bench.folder / "import.jsonl", threads), "--ours")
    rate = f"{comments / timed.seconds:,.0f} a second, {timed.megabytes:.0f} MB"
    report(f"`import`, {comments:,} comments {where}", rate)


def _build(bench: Bench, iicon: Installation) -> None:
    small = bench.installation("small")
    for installation, comments in ((small, bench.comments // 10), (iicon, bench.comments)):
        installation.add_user("ada", "admin")
        _import(bench, installation, comments, "into SQLite", "story")
    long = (bench.corpus.thread(name, length) for name, length in LONG_THREADS.items())
    iicon.run("import", write(bench.folder / "import.jsonl", long))
    iicon.call("benchmarks.speed.filling:fill")
    iicon.start()
    iicon.wait_for_jobs(seconds=1800)
    report("Memory of the scoring worker, after a thread of 10,000", _memory(iicon, "scoring"))
    iicon.stop()


def _use(bench: Bench, iicon: Installation, database: str) -> None:
    browser = LoggedIn(iicon.start(), "ada")
    try:
        iicon.wait_for_jobs()
        for page, paths in _pages(bench, iicon).items():
            browser.open(paths[0])
            timings = [seconds_for(lambda path=path: browser.open(path)) for path in paths]
            report(f"{database}: {page}, p95", spread(timings))
        waits = _new_comments(bench, iicon, browser)
        report(f"{database}: a new comment on a thread of 2,000, p95", spread(waits))
        _while_busy(bench, iicon, browser, database)
        report(f"{database}: memory of the web process", _memory(iicon, "warning"))
    finally:
        iicon.stop()


def _pages(bench: Bench, iicon: Installation) -> dict[str, list[str]]:
    articles = iicon.execute("SELECT id, url FROM crawling_article")
    longest = next(pk for pk, url in articles if url == url_of("longest"))
    some = random.choices(articles, k=REQUESTS)
    words = [re.findall("[a-z]{3,}", bench.corpus.comment_text()) or ["tax"] for _ in some]
    queries = ["+".join(random.choices(found, k=random.randint(1, 2))) for found in words]
    tabs = ("waiting", "new", "late", "unpicked", "later", "all")
    queries[::10] = [f'"{"+".join(found[:3])}"' for found in words[::10]]
    return {
        "inbox": [f"/desk/?show={random.choice(tabs)}&page={random.randint(1, 5)}" for _ in some],
        "story": [f"/desk/{pk}/" for pk, _ in some],
        "story of 10,000 comments": [f"/desk/{longest}/"] * REQUESTS,
        "its comments": [f"/desk/{longest}/comments/?page={random.randint(1, 300)}" for _ in some],
        "search in it": [f"/desk/{longest}/comments/?q={query}" for query in queries],
        "search": [f"/desk/search/?q={query}" for query in queries],
        "search of the oldest stories": [f"/desk/search/?q={q}&until=2025-03-01" for q in queries],
        "labelling": ["/label/1/"] * REQUESTS,
        "insights": ["/desk/insights/", "/desk/insights/?since=2026-01-01"] * (REQUESTS // 2),
        "feed": [f"/feeds/picks.json?url={url}" for _, url in some],
    }


def _new_comments(bench: Bench, iicon: Installation, browser: LoggedIn) -> Iterator[float]:
    """From the call until the suggestions are current. The worker has seen the thread before."""
    page = browser.submit("/sources/1/tokens/", name="Benchmark").text
    api = {
        "headers": {"Authorization": f"Bearer {re.findall(r'iicon_[-_0-9A-Za-z]{43}', page)[0]}"}
    }
    for number in range(21):
        comment = {"id": f"new-{number}", "text": f"Besides: {bench.corpus.comment_text()}"}
        time.sleep(0.3 + random.random() / 2)
        start = time.perf_counter()
        browser.open(
            "/api/v1/threads", "POST", json={"url": url_of("long"), "comments": [comment]}, **api
        )
        path = f"/api/v1/suggestions?url={url_of('long')}"
        while not browser.open(path, **api).json()["is_current"]:
            time.sleep(0.03)
        if number:
            yield time.perf_counter() - start
        else:
            iicon.wait_for_jobs()


def _while_busy(bench: Bench, iicon: Installation, browser: LoggedIn, database: str) -> None:
    comments = iicon.execute(
        "SELECT id, text FROM crawling_comment JOIN ranking_score ON comment_id = id "
        f"WHERE position = 1 LIMIT {REQUESTS}"
    )
    file = write(bench.folder / "import.jsonl", bench.corpus.newsroom(4_000, 200_000, "busy"))
    scored, page = iicon.count("ranking_scoring"), browser.open("/label/1/").text
    approving, labelling = [], []
    command = iicon.command("import", file)
    with subprocess.Popen(command, env=iicon.env, stdout=subprocess.DEVNULL) as importing:
        while iicon.count("ranking_scoring") == scored:
            time.sleep(0.2)
        for pk, text in comments:
            start = time.perf_counter()
            browser.submit(f"/desk/comments/{pk}/approve/", seen=digest(text))
            approving.append(time.perf_counter() - start)
            start = time.perf_counter()
            page = browser.label(page, random.randint(-1, 9))
            labelling.append(time.perf_counter() - start)
            time.sleep(0.05)
        if importing.poll() is not None:
            raise RuntimeError("The import ended before the editors did.")
        importing.terminate()
    for work, timings in (("approving", approving), ("labelling", labelling)):
        report(f"{database}: {work} during an import and scoring, p95", spread(timings))


def _memory(iicon: Installation, command_ending: str) -> str:
    pids = (pid for pid, command in iicon.children().items() if command.endswith(command_ending))
    return f"{max(map(peak_megabytes, pids)):.0f} MB"
