"""A page makes the same number of queries, however much there is to show."""

from django.db import connection
from django.test.utils import CaptureQueriesContext

from annotation.labelling import handing_out
from annotation.models import TestSet
from annotation.sets.building import build_set
from crawling.store import store_thread
from tests.support.threads import approve, run_due_jobs

QUERIES = {
    "/desk/": 0,
    "/desk/{article}/": 0,
    "/desk/{article}/comments/": 0,
    "/desk/{article}/picks/": 0,
    "/desk/{article}/related/": 0,
    "/desk/search/?q=wall": 0,
    "/desk/insights/": 0,
    "/desk/report/": 0,
    "/desk/log/": 0,
    "/feeds/picks.json?url={url}": 0,
    "/feeds/sources/{source}.atom": 0,
    "/label/{label}/": 0,
    "/sets/{test_set}/": 0,
    "/sets/{test_set}/agreement/": 0,
    "/sources/{source}/": 0,
    "/sources/{source}/publishing/": 0,
    "/system/": 0,
}


def test_no_page_asks_more_of_the_database_as_it_grows(client, log_in, source, sample, encoder):
    admin = log_in("admin")

    def queries_after_adding(threads, picks):
        articles = [store_thread(thread, source).article for thread in threads]
        for article in articles:
            for comment in article.comments.order_by("pk")[:picks]:
                approve(comment)
        recipe = {"articles": [article.pk for article in articles], "method": "all"}
        build_set.work((test_set := TestSet.objects.create(name="Set", recipe=recipe)).pk)
        for _ in range(picks):
            handing_out.answer(label := handing_out.next_for(admin, test_set.pk), 3, "", 1)
        run_due_jobs()
        ids = {"article": articles[0].pk, "url": articles[0].url, "source": source.pk}
        counts = {}
        for page in QUERIES:
            path = page.format(**ids, label=label.token, test_set=test_set.pk)
            client.get(path)
            with CaptureQueriesContext(connection) as queries:
                assert client.get(path).status_code == 200
            counts[page] = len(queries)
        return counts

    # As replies, so that every page has a parent to fetch.
    threads = [
        one.with_comments(c.model_copy(update={"parent": "1"}) for c in one.comments)
        for one in sample
    ]
    few = [one.with_comments(one.comments[:8]) for one in (threads[0], threads[6])]
    assert queries_after_adding(few, picks=1) == QUERIES
    assert queries_after_adding([threads[8], *threads[1:6], threads[7]], picks=4) == QUERIES
