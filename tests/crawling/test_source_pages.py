from datetime import timedelta

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import timezone

from core.models import Job
from crawling.models import Article, Comment, Source, Upload, UploadPart
from crawling.store import store_thread
from tests.support.platforms import SECRET, Coral, WordPress, posts, source_on
from tests.support.site import crawl, listing, redirect, story_text
from tests.support.threads import URL, thread, work

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def admin(client, log_in):
    log_in("admin")
    return client


def filled(response, **changes):
    form = response.context["form"]
    values = {name: form[name].value() for name in form.fields}
    return {
        name: value for name, value in (values | changes).items() if value or str(value) == "0.0"
    }


@pytest.mark.parametrize("pasted", ["home", "article"])
def test_pasting_an_address_previews_it_and_saves_nothing_until_the_admin_chooses(
    admin, site, pasted
):
    fake = WordPress(site, site, posts(5))
    site["/"] = listing(
        fake.path, head='<link rel="alternate" type="application/rss+xml" href="/feed">'
    )
    site["/robots.txt"] = f"Sitemap: {site.url}/map.xml"
    shown = admin.post("/sources/new/", {"address": site.url + fake.path * (pasted == "article")})
    for part in (
        "The story of ferries",
        "Comment 0: 1 &lt; 2",
        "Platform: WordPress",
        "Language: en",
    ):
        assert part in shown.text
    assert filled(shown)["lists"].split() == [f"{site.url}/feed", f"{site.url}/map.xml"]

    assert "Choose one" in admin.post("/sources/new/save/", filled(shown)).text
    assert (Source.objects.count(), Article.objects.count()) == (0, 0)
    saved = admin.post("/sources/new/save/", filled(shown, ours="True", delay_seconds=0.001))
    work()
    assert Comment.objects.count() == 5
    assert "5 of 5" in admin.get(saved.url).text
    assert admin.post("/sources/new/", {"address": site.url}).url == saved.url


def test_a_private_address_is_refused_in_plain_words(admin, site, settings):
    settings.IICON_FETCH_ALLOW = []
    assert "is a private address" in admin.post("/sources/new/", {"address": site.url}).text


def test_the_guardian_preset_fills_the_form(admin):
    values = filled(admin.get("/sources/presets/guardian/"))
    assert (values["platform"], values["first_depth"], values["interval_minutes"]) == (
        "guardian",
        10,
        30,
    )


def test_a_secret_is_kept_unseen_and_cannot_be_sent_to_a_new_address(admin, new_site):
    fake, other = Coral(new_site(), new_site(), posts(2)), new_site()
    source = source_on(fake)
    page = f"/sources/{source.pk}/edit/"
    shown = admin.get(page)
    refused = admin.post(page, filled(shown, url_pattern="(", **{"coral-token": "typed-now"}))
    assert SECRET not in shown.text + refused.text
    assert "typed-now" not in refused.text
    assert "not a regular expression" in refused.text

    moved = admin.post(page, filled(shown, preview="1", **{"coral-api": other.url}))
    assert ("enter this again" in moved.text, other.log) == (True, [])
    admin.post(page, filled(shown, name="Renamed"))
    assert Source.objects.get(name="Renamed").secrets == {"token": SECRET}


def test_watch_only_purges_names_and_ours_fetches_them_again(admin, new_site):
    source = source_on(WordPress(new_site(), new_site(), posts(1)))
    crawl(source)
    page = f"/sources/{source.pk}/edit/"
    for ours, name in (("False", ""), ("True", "Reader 6")):
        admin.post(page, filled(admin.get(page), ours=ours, delay_seconds=0.001))
        work()
        assert Comment.objects.get().name == name


def test_a_paused_source_is_left_alone_until_it_is_resumed(admin, new_site):
    fake = WordPress(new_site(), new_site(), posts(1))
    source = source_on(fake)
    admin.post(f"/sources/{source.pk}/pause/")
    work()
    assert (fake.site.log, "Paused" in admin.get("/sources/").text) == ([], True)
    admin.post(f"/sources/{source.pk}/resume/")
    work()
    fake.posts[0].text = "Edited."
    admin.post(f"/sources/{source.pk}/crawl/")
    work()
    assert Comment.objects.get().text == "Edited."


def upload(admin, content):
    file = SimpleUploadedFile("mine.csv", content.encode("utf-16"))
    page = admin.post("/sources/uploads/", {"exports": [file], "ours": "True"}).url
    work()
    return page


def test_an_upload_asks_about_columns_and_dates_and_then_imports(admin):
    page = upload(admin, f"Where;Remark;When\n{URL};Hello;01/02/2026\n{URL};;\n")
    assert "Which column is which?" in admin.get(page).text
    assert "Hello" not in str(list(UploadPart.objects.values()))
    admin.post(page, {"article": "Where", "text": "Remark", "posted": "When"})
    work()
    assert "01/02/2026" in admin.get(page).text
    admin.post(page, {"dates": "day-first"})
    work()
    assert "mine.csv, line 3: the comment" in admin.get(page).text
    assert (Comment.objects.get().posted.month, UploadPart.objects.count()) == (2, 0)


def test_an_upload_that_nobody_answers_for_is_deleted(admin):
    upload(admin, "a,b\nc,d")
    Upload.objects.update(created_at=timezone.now() - timedelta(days=2))
    Job.objects.update(due_at=timezone.now())
    work()
    assert (Upload.objects.values_list("state", "question").get(), UploadPart.objects.count()) == (
        ("failed", None),
        0,
    )


def test_an_upload_that_is_too_large_is_refused_unread(admin):
    response = admin.post("/sources/uploads/", CONTENT_LENGTH=str(10**9))
    assert (response.status_code, "200 MB" in response.text) == (413, True)


def test_missing_text_is_fetched_or_pasted_and_a_crawl_leaves_pasted_text_alone(admin, site):
    source = Source.objects.create(name="Files", delay_seconds=0)
    path = site.publish("a")
    site["/2026/03/a-story-that-has-gone"] = redirect("/")
    found, gone = (
        store_thread(thread("Hi", url=site.url + p), source).article
        for p in (path, "/2026/03/a-story-that-has-gone")
    )
    assert "2 articles have no text" in admin.get("/desk/").text
    admin.post("/desk/missing-texts/fetch/")
    work()
    assert Article.objects.get(pk=found.pk).text == "\n\n".join(story_text("a"))
    assert "No article was found" in admin.get(f"/desk/{gone.pk}/").text

    for article in (found, gone):
        admin.post(f"/desk/{article.pk}/text/", {"text": "One.\r\nTwo."})
    source.address = site.url
    source.save()
    crawl(source)
    assert set(Article.objects.values_list("text", flat=True)) == {"One.\n\nTwo."}
