import pytest

from crawling.addresses import article_key, normalise


@pytest.mark.parametrize(
    "variant",
    [
        "http://news.example/café?id=1&p=2",
        "https://WWW.News.Example:443/caf%C3%A9/?p=2&id=1",
        "https://news.example/caf%c3%a9?id=1&p=2&utm_source=x&fbclid=y#comments",
        "https://user:secret@news.example./café?id=1&p=2",
    ],
)
def test_variants_of_an_address_are_one_article(variant):
    assert normalise(variant) == "https://news.example/caf%C3%A9?id=1&p=2"


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("/a", "/A"),
        ("/?p=1", "/?p=2"),
        ("/#!/one", "/#!/two"),
        ("/a%2Fb", "/a/b"),
        ("/%E9", "/%E8"),
    ],
)
def test_different_pages_stay_apart(one, other):
    assert article_key(f"https://news.example{one}") != article_key(f"https://news.example{other}")


def test_stored_keys_never_change():
    assert article_key("https://news.example/story") == "5968dcf6b4603be283d101a28ba8ac53"
