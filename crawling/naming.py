"""What a job is about, for the log and the system page."""

from crawling.models import Article, Source


def source_named(source_id: int) -> str:
    return Source.objects.filter(pk=source_id).values_list("name", flat=True).first() or ""


def article_named(article_id: int) -> str:
    found = Article.objects.filter(pk=article_id).values_list("source__name", "url").first()
    return ", ".join(found or ())
