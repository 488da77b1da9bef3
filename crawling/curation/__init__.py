"""Makes the models' copy of each comment (thesis 3.2.4). Readers' own words are never changed."""

from crawling.curation.cleaning import clean
from crawling.curation.quotes import without_quotes
from crawling.threads import Thread


def curate(thread: Thread) -> list[str]:
    return without_quotes(thread.comments, [clean(comment.text) for comment in thread.comments])
