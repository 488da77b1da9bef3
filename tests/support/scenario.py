"""A newsroom with work ahead of it: a site to crawl, threads to score and picks to deliver."""

import json
from html import escape

from django.contrib.auth.hashers import make_password
from django.contrib.auth.models import User

from annotation.labelling import handing_out
from annotation.models import TestSet
from annotation.sets.building import build_set
from core import installation
from core.encryption import encrypt
from crawling.models import Source
from crawling.sources.saving import save_source
from crawling.store import store_thread
from iicon_site.roles import give_role
from iicon_site.sample import sample_threads
from picks.publishing.targets.webhook import new_secret
from tests.support.installation import PASSWORD
from tests.support.site import Answer, listing, story, story_path
from tests.support.threads import approve

STORIES = "abcd"
PICKS = 2
ROWS = {
    "articles": "SELECT title, text, visible_comments FROM crawling_article",
    "comments": "SELECT key, name, text, status FROM crawling_comment",
    "scores": "SELECT text, fingerprint FROM crawling_comment JOIN ranking_score ON id=comment_id",
    "terms": "SELECT term, occurrences, comments FROM ranking_termcount",
    "inbox": "SELECT comments, is_ranked, picks FROM picks_story",
    "insights": "SELECT comments, replies, is_stale FROM picks_insight",
    "profiles": "SELECT staleness FROM ranking_storedprofile",
    "decisions": "SELECT verdict, text FROM picks_decision WHERE undone_at IS NULL",
    "deliveries": "SELECT event, state FROM picks_delivery",
    "labels": "SELECT value, note FROM annotation_label",
}


class Scenario:
    def __init__(self, iicon, site, receiver):
        self.iicon, self.site, self.receiver = iicon, site, receiver
        for name, sample in zip(STORIES, sample_threads()[1:], strict=False):
            site[story_path(name)] = story(name, body="".join(map(_marked_up, sample.comments)))
        site["/"] = listing(*map(story_path, STORIES))
        receiver["/hook"] = Answer("Thanks.")

    def seed(self):
        self.iicon.call(f"{__name__}:fill", self.site.url, f"{self.receiver.url}/hook")

    def outcome(self):
        self.iicon.wait_for("crawling_source WHERE explored")
        self.iicon.wait_for_jobs()
        events = {asked.headers["webhook-id"]: asked.body for asked in self.receiver.log}
        received = sorted(json.loads(body)["data"]["text"] for body in events.values())
        rows = {name: sorted(self.iicon.execute(query)) for name, query in ROWS.items()}
        return rows | {"received": received}


def _marked_up(comment):
    return (
        f'<div id="comment-{comment.id}" itemscope itemtype="https://schema.org/Comment">'
        f'<b itemprop="author">{escape(comment.name)}</b>'
        f'<p itemprop="text">{escape(comment.text)}</p></div>'
    )


def fill(address, hook):

    installation.prepare()
    source = Source(name="The Post", ours=True, address=f"{address}/", delay_seconds=0)
    save_source(source)
    secret = encrypt(new_secret().encode())
    source.destinations.create(target="webhook", url=hook, encrypted_secret=secret)
    article = store_thread(sample_threads()[0], source).article
    for comment in article.comments.order_by("pk")[:PICKS]:
        approve(comment)
    test_set = TestSet.objects.create(
        name="Set", recipe={"articles": [article.pk], "method": "all"}
    )
    build_set.work(test_set.pk)
    for value in (-1, 0, 9):
        handing_out.answer(handing_out.next_for(User.objects.get(), test_set.pk), value, "Hm.", 1)


def add_admins(names):
    """Hashing the password once saves seconds."""
    hashed = make_password(PASSWORD)
    for name in names:
        give_role(User(username=name, password=hashed), "admin")
