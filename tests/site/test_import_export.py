import json
import subprocess

from tests.support.installation import Installation
from tests.support.threads import URL, thread

EVERY_FIELD = {
    "parent": "2",
    "name": "Zoë",
    "text": "Один.\n\nTwo \u2028 😀",
    "status": "held",
    "posted": "2026-03-01T09:30:00Z",
    "edited": "2026-03-01T09:45:00.250000Z",
    "up": 0,
    "down": 2,
    "pick": False,
    "label": -1,
    "labels": [{"annotator": "a", "label": 0}, {"annotator": "b", "skipped": True}],
}


def test_export_import_and_export_again_gives_the_same_file(iicon, thread_file, sample, tmp_path):
    rich = {"url": URL, "comments": [{"id": "1", "author": "u1", "ip": "x", **EVERY_FIELD}]}
    iicon.run("import", thread_file(rich, thread(url=f"{URL}2"), *sample), "--ours")
    exported = iicon.run("export").stdout
    comment = json.loads(exported.split("\n")[0])["comments"][0]
    assert comment.pop("author").startswith("reader-")
    assert comment == {"id": "1", **EVERY_FIELD}

    (tmp_path / "export.jsonl").write_text(exported)
    for installation in (iicon, Installation(tmp_path / "another-home")):
        installation.run("import", tmp_path / "export.jsonl", "--ours")
        assert installation.run("export").stdout == exported


def test_good_lines_are_stored_and_the_exit_status_tells_of_the_bad(iicon, thread_file):
    path = thread_file(thread("One"), {"title": "No address"}, thread("Two", url=f"{URL}2"))
    done = iicon.run("import", path, "--format", "json", status=1)
    assert f'{path}, line 2: "url" is missing' in done.stderr
    assert json.loads(done.stdout)["new_comments"] == iicon.count("crawling_comment") == 2


def test_a_source_is_watch_only_until_it_is_called_ours(iicon, thread_file):
    path = thread_file(thread({"name": "Ann"}))
    iicon.run("import", path, "--source", "Post")
    assert "Ann" not in iicon.run("export").stdout
    assert (
        "stayed with the source they came from: Post"
        in iicon.run("import", path, "--source", "Other").stderr
    )
    iicon.run("import", path, "--source", "Post", "--ours")
    assert "Ann" in iicon.run("export").stdout


def test_export_into_a_closed_pipe_is_quiet(iicon, thread_file, sample):
    iicon.run("import", thread_file(*sample))
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(iicon.command("export"), env=iicon.env, **pipes) as export:
        export.stdout.close()
        assert export.stderr.read() == b""
