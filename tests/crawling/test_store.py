import pytest

from crawling.models import Article, Comment, Source
from crawling.store import load_thread, store_thread
from tests.support.threads import URL, thread

EARLY, LATE = "2026-03-01T09:00:00Z", "2026-03-01T10:00:00Z"


@pytest.fixture
def after(source):
    """The comment that is left by storing these versions of it in turn."""

    def store(*versions):
        for version in versions:
            store_thread(thread(version), source)
        return Comment.objects.get()

    return store


def test_storing_again_changes_nothing(source, sample):
    store_thread(sample[0], source)
    again = store_thread(sample[0], source)
    assert (again.is_new, again.new_comments, again.changed_comments) == (False, 0, 0)
    assert again.article.revision == 1


def test_another_spelling_of_the_url_adds_to_the_same_article(source):
    store_thread(thread("One"), source)
    store_thread(thread({"id": "2"}, url=f"{URL}/?utm_source=mail"), source)
    article = Article.objects.get()
    assert (article.url, article.visible_comments) == (URL, 2)


def test_a_reply_may_come_before_its_parent_or_have_none(source):
    store_thread(thread({"id": "b", "parent": "a"}, {"id": "c", "parent": "lost"}), source)
    stored, _ = load_thread(store_thread(thread({"id": "a"}), source).article)
    assert {c.id: c.parent for c in stored.comments} == {"a": None, "b": "a", "c": "lost"}


def test_what_a_file_leaves_out_is_kept(source):
    store_thread(thread({"up": 3, "pick": True}, "Two", title="Title", text="Body"), source)
    stored, _ = load_thread(store_thread(thread({}), source).article)
    assert (stored.title, stored.text, len(stored.comments)) == ("Title", "Body", 2)
    assert (stored.comments[0].up, stored.comments[0].pick) == (3, True)


def test_votes_and_picks_can_go_back_to_nothing(after):
    comment = after({"up": 3, "pick": True}, {"up": 0, "pick": False})
    assert (comment.up, comment.pick) == (0, False)


def test_a_removed_comment_is_not_revived(after):
    assert after({}, {"status": "removed"}, {"edited": LATE}).status == "removed"
    assert Article.objects.get().visible_comments == 0


def test_a_removal_counts_even_with_older_text(after):
    comment = after({"text": "New", "edited": LATE}, {"text": "Old", "status": "removed"})
    assert (comment.status, comment.text) == ("removed", "New")


@pytest.mark.parametrize(
    "versions",
    [
        ({"text": "Old"}, {"text": "New"}),
        ({"text": "Old"}, {"text": "New"}, {"text": "Old"}),
        ({"text": "Old", "edited": EARLY}, {"text": "New", "edited": LATE}),
        ({"text": "New", "edited": LATE}, {"text": "Old", "edited": EARLY}),
        ({"text": "New", "edited": LATE}, {"text": "Old"}),
        ({"text": "New"}, {"text": "Old"}, {"text": "New", "edited": LATE}),
    ],
)
def test_the_newer_text_wins(after, versions):
    assert after(*versions).text == "New"


def test_an_old_file_does_not_bring_back_an_articles_old_text(source):
    for text in ("Old", "New", "Old"):
        store_thread(thread(text=text), source)
    assert Article.objects.get().text == "New"


def test_a_label_is_never_overwritten_and_keeps_its_text(after):
    comment = after({"text": "Old", "label": 0}, {"text": "Old", "label": 5}, {"text": "New"})
    assert (comment.label, comment.labelled_text, comment.text) == (0, "Old", "New")


def test_authors_are_pseudonyms_within_their_source(source):
    other = Source.objects.create(name="Other")
    by_ann = {"author": "ann@mail.example"}
    store_thread(thread(by_ann, by_ann), source)
    store_thread(thread(by_ann, url=f"{URL}2"), other)
    first, second, elsewhere = Comment.objects.order_by("pk").values_list("author", flat=True)
    assert first == second != elsewhere
    assert "ann" not in first


@pytest.mark.parametrize(
    ("ours", "name", "kept"),
    [
        (True, "Ann B.", "Ann B."),
        (False, "Ann B.", ""),
        (True, "ann@mail.example", ""),
        (True, "192.0.2.7", ""),
    ],
)
def test_only_our_sources_keep_names_and_never_addresses(source, after, ours, name, kept):
    source.ours = ours
    source.save()
    assert after({"name": name}).name == kept


def test_a_watch_only_article_gets_no_names_through_another_source(source):
    store_thread(thread("One"), Source.objects.create(name="Watched"))
    store_thread(thread({"name": "Ann"}), source)
    assert Comment.objects.get().name == ""


def test_voters_are_stored_as_the_same_pseudonyms_as_authors(source):
    stored = store_thread(
        thread({"author": "u1", "up_by": ["u1", 2]}), source
    ).article.comments.get()
    assert (stored.up_by[0], stored.up_by[1][:7]) == (stored.author, "reader-")
