import json
from pathlib import Path

import pytest
from django.conf import settings
from django.contrib.auth.models import User
from django.db import connection

from annotation.labelling import handing_out
from annotation.models import Item, Label, TestSet
from annotation.sets.building import build_set
from annotation.sets.exchange import import_set, threads_of
from core.encryption import encrypt
from core.hashing import digest
from crawling.curation.cleaning import clean
from crawling.formats.thread_file import thread_line
from crawling.models import Comment, Erasure, Source
from crawling.store import Crawled, store_thread, stored_threads
from iicon_site.backups import tables
from picks import decisions
from picks.judged import judged_threads
from picks.models import Decision
from picks.publishing.targets.webhook import new_secret
from ranking.installed import live_toolkit
from ranking.models import Vector
from tests.support.threads import approve, plus, run_due_jobs, thread

pytestmark = pytest.mark.django_db(transaction=True)

WORDS = (
    "As a harbour pilot I measured the quaggazebra bank every spring for twenty years, and the "
    "sea wall plan ignores how fast it moves. The survey that the council relies on is from 2009."
)
THEIRS = {"author": "u77", "name": "Xanthippe Q", "text": WORDS}
TRACES = (b"quaggazebra", b"Xanthippe")


def erase(client, who):
    [found] = client.post("/sources/erasure/", {"who": who}).context["found"]
    client.post("/sources/erasure/", {"mark": found.mark})
    run_due_jobs()
    return found


def tables_with(trace):
    return [
        model._meta.label
        for model in tables.kept_models()
        if trace.lower() in b"".join(tables.lines_of(model)).lower()
    ]


def test_nothing_of_an_erased_commenter_is_left_or_comes_back(
    client, log_in, source, sample, site, encoder
):
    admin = log_in("admin")
    site["/hook"] = "Thanks."
    secret = encrypt(new_secret().encode())
    source.destinations.create(target="webhook", url=f"{site.url}/hook", encrypted_secret=secret)
    labelled = {**THEIRS, "labels": [{"label": 7, "note": "On the quaggazebra."}]}
    story = plus(sample[0], labelled, {"text": "I agree.", "up_by": ["u77", "u78"]})
    article = store_thread(story, source).article
    store_thread(plus(sample[6], {**THEIRS, "text": f"Again: {WORDS[:90]}"}), source)
    run_due_jobs()
    comment = article.comments.get(key="extra1")
    pseudonym = comment.author
    decisions.set_warning(comment.pk, admin, "", digest(WORDS))
    approve(comment)
    frozen = TestSet.objects.create(name="Set", recipe={"articles": [article.pk], "method": "all"})
    build_set.work(frozen.pk)
    label = Label.objects.create(item=Item.objects.get(key="extra1"), user=admin)
    handing_out.answer(label, 8, "The quaggazebra one.", 1)
    TestSet.objects.update(state="frozen")
    exported = [thread for _, thread, _ in threads_of(frozen)]
    import_set("Elsewhere", [exported[0].model_copy(update={"url": "https://other.example/"})])
    live_toolkit().embed([f"For training: {WORDS}"])
    run_due_jobs()
    assert len(tables_with(TRACES[0])) >= 8
    assert Vector.objects.filter(text_hash=digest(clean(WORDS))).exists()

    assert erase(client, "xanthippe q").comments == 2

    store_thread(story, source)
    store_thread(plus(story.with_comments([]), "Filler.", "More.", THEIRS), source, Crawled("page"))
    import_set("Again", exported)
    run_due_jobs()
    assert [tables_with(trace) for trace in TRACES] == [[], []]
    assert tables_with(pseudonym.encode()) == ["crawling.Erasure"]
    hashes = [digest(text) for text in (clean(WORDS), f"For training: {WORDS}")]
    assert not Vector.objects.filter(text_hash__in=hashes).exists()
    assert client.get("/desk/search/?q=quaggazebra").context["comments"]["rows"] == []
    assert client.get("/feeds/picks.json", {"url": story.url}).json()["picks"] == []
    assert [json.loads(asked.body)["type"] for asked in site.log][-1] == "comment.withdrawn"
    assert "quagga" not in "".join(map(thread_line, stored_threads()))
    if connection.vendor == "sqlite":
        name = Path(connection.settings_dict["NAME"])
        on_disk = b"".join(file.read_bytes() for file in name.parent.glob(f"{name.name}*"))
        assert [trace for trace in (b"uaggazebra", TRACES[1]) if trace in on_disk] == []

    assert (Decision.objects.get().verdict, Label.objects.get(pk=label.pk).value) == ("approved", 8)
    assert all(c.text for t in judged_threads()[source] for c in t.comments)
    assert len(article.comments.get(key="extra2").up_by) == 1
    assert pseudonym in (settings.IICON_BACKUPS / "erasures.txt").read_text()
    for page in (
        "/sources/erasure/",
        f"/desk/{article.pk}/picks/",
        f"/sets/{frozen.pk}/agreement/",
    ):
        assert client.get(page).status_code == 200


def test_namesakes_are_told_apart_and_a_watch_only_commenter_is_found_by_id(
    client, log_in, source, encoder
):
    log_in("admin")
    store_thread(thread({"author": "1", "name": "Sam"}, {"author": "2", "name": "Sam"}), source)
    assert len(client.post("/sources/erasure/", {"who": "Sam"}).context["found"]) == 2
    watched = Source.objects.create(name="Theirs")
    store_thread(thread({"author": "user 9", "name": "Kim"}, url="https://b.example/"), watched)
    erase(client, "9")
    assert list(Comment.objects.filter(text="").values_list("article__source", flat=True)) == [
        watched.pk
    ]


def test_an_unsigned_comment_is_erased_alone(client, log_in, source, encoder):
    log_in("admin")
    article = store_thread(thread("Mine.", "Another's."), source).article
    mine = article.comments.get(key="1")
    [found] = client.get(f"/sources/erasure/?comment={mine.pk}").context["found"]
    client.post("/sources/erasure/", {"mark": found.mark})
    run_due_jobs()
    store_thread(thread({"text": "Mine.", "author": "now signed"}), source, Crawled("page"))
    assert [comment.text for comment in article.comments.order_by("key")] == ["", "Another's."]
    assert Erasure.objects.get().is_done
    assert User.objects.get().username == Erasure.objects.get().asked_by


def test_the_command_erases_only_one_person_and_only_when_told(iicon, thread_file):
    sams = [{"author": author, "name": "Sam", "text": f"By {author}."} for author in ("a1", "a2")]
    iicon.run("import", thread_file(thread(*sams)), "--ours")
    assert "Nothing was erased" in iicon.run("erase", "a1").stderr
    assert "Several commenters match" in iicon.run("erase", "Sam", "--yes", status=1).stderr
    iicon.run("erase", "a1", "--yes")
    assert iicon.execute("SELECT text FROM crawling_comment ORDER BY id") == [("",), ("By a2.",)]
