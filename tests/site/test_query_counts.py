"""A page makes the same number of queries, however much there is to show."""

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from annotation.labelling import handing_out
from annotation.models import TestSet
from annotation.sets.building import build_set
from crawling.store import store_thread
from tests.support.threads import approve, run_due_jobs

QUERIES = {
    "/desk/": 10,
    "/desk/{article}/": 19,
    "/desk/{article}/comments/": 12,
    "/desk/{article}/picks/": 12,
    "/desk/{article}/related/": 9,
    "/desk/{article}/dismissed/": 7,
    "/desk/{article}/flagged/": 11,
    "/desk/search/?q=wall": 8,
    "/desk/insights/": 10,
    "/desk/report/": 6,
    "/desk/log/": 6,
    "/feeds/picks.json?url={url}": 3,
    "/feeds/sources/{source}.atom": 2,
    "/label/{label}/": 8,
    "/sets/{test_set}/": 8,
    "/sets/{test_set}/agreement/": 6,
    "/sets/{test_set}/disagreements/": 5,
    "/sets/{test_set}/evaluations/": 4,
    "/sets/": 4,
    "/models/": 9,
    "/people/": 5,
    "/sources/": 8,
    "/sources/{source}/": 8,
    "/sources/{source}/publishing/": 7,
    "/system/": 12,
}


# PostgreSQL is searched in widening spans of ids, so ids used up by other tests would add a query.
@pytest.mark.django_db(transaction=True, reset_sequences=True)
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
