import sys
from argparse import ArgumentParser
from contextlib import nullcontext
from typing import Any

from django.core.exceptions import ValidationError

from core.commands import DatabaseCommand
from core.errors import UserError
from core.output import add_format_argument, print_totals, tell
from crawling.addresses import site_of
from crawling.crawler.foreground import crawl_to_the_end
from crawling.crawler.helpers import helper_processes
from crawling.crawler.survey import survey
from crawling.importing import source_of_site
from crawling.languages import add_language_argument
from crawling.models import Source
from crawling.platforms.registry import PLATFORMS
from crawling.sources.forms import NO_COMMENTS, AddressField, SourceForm
from crawling.sources.health import State, health_of
from crawling.sources.presets import new_source
from crawling.sources.saving import save_source

FORM_FIELDS = {
    "source": "name",
    "pattern": "url_pattern",
    "depth": "first_depth",
    "pages": "page_budget",
    "delay": "delay_seconds",
    "render": "render",
    "language": "language",
    "platform": "platform",
}


class Command(DatabaseCommand):
    help = "Adds a site as a source if it is new, and crawls it once, to the end."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add = parser.add_argument
        add("url", metavar="URL", help="the home page, or any article")
        add("--ours", action="store_true", help="keep commenters' names, and allow publishing")
        add("--source", metavar="NAME", help="the source's name (default: the site)")
        add("--pattern", metavar="REGEX", help="which addresses are articles (default: detected)")
        add("--depth", metavar="N", help="how many links deep the first crawl goes (default: 10)")
        add("--pages", metavar="N", help="the most pages in a crawl (default: 1000)")
        add("--delay", metavar="SECONDS", help="between requests (default: 1)")
        add("--render", action="store_true", default=None, help="run pages' scripts in Chromium")
        add("--platform", choices=[*PLATFORMS, NO_COMMENTS], help="default: detected")
        add("--set", action="append", default=[], metavar="OPTION=VALUE", help="for the platform")
        add("--secret-stdin", action="store_true", help="read its token or key from standard input")
        add_language_argument(parser)
        add_format_argument(parser)

    def handle(self, *, url: str, **options: Any) -> None:
        try:
            address = AddressField().clean(url)
        except ValidationError as error:
            raise UserError(error.messages[0]) from None
        source = source_of_site(site_of(address)) or new_source(address)
        is_new = source.pk is None or not source.address
        source.address = source.address or address
        _apply(source, {FORM_FIELDS[o]: options[o] for o in FORM_FIELDS if options[o]}, options)
        if is_new:
            needs_platform = not source.platform and (options["set"] or options["secret_stdin"])
            survey(source, delay=source.delay_seconds, with_previews=bool(needs_platform))
            # The address may have redirected to a site that is a source already.
            other = source_of_site(site_of(source.address))
            source = other if other and other.address else source
        _apply(source, _platform_fields(source, options), options)
        save_source(source)

        before = health_of(source)
        # With a delay, there is time enough to extract one page before the next.
        with nullcontext() if source.delay_seconds else helper_processes() as helpers:
            finished = crawl_to_the_end(source, helpers)
        source.refresh_from_db()
        health = health_of(source)
        crawl = health.running or health.last_crawl
        for finding in health.findings:
            detail = f" ({finding.count}, such as {finding.example})" if finding.example else ""
            tell(f"{finding.message}{detail}")
        totals = {
            "pages": crawl.pages_read if crawl else 0,
            "articles": health.articles,
            "new_articles": max(0, health.articles - before.articles),
            "comments": health.comments,
        }
        print_totals(totals, options["format"])
        if not finished:
            raise UserError("The crawl could not finish. Run it again later, and it will go on.")
        if health.state == State.FAILING:
            raise UserError(f"The crawl failed. {health.cause}")


def _apply(source: Source, fields: dict[str, Any], options: dict[str, Any]) -> None:
    """Through the admin's form, so that the same values are allowed."""
    shown = SourceForm(instance=source)
    data = {name: shown[name].value() for name in shown.fields}
    form = SourceForm(data | fields | {"ours": source.ours or options["ours"]}, instance=source)
    flags = {field: f"--{flag}" for flag, field in FORM_FIELDS.items()}
    for field, errors in form.errors.items():
        raise UserError(f"{flags.get(field, field.rpartition('-')[2])}: {errors[0]}")


def _platform_fields(source: Source, options: dict[str, Any]) -> dict[str, str]:
    if not options["set"] and not options["secret_stdin"]:
        return {}
    if source.platform not in PLATFORMS:
        raise UserError("No comment platform was recognised. Name it with --platform.")
    known = PLATFORMS[source.platform].options
    plain = [option.name for option in known if option.kind != "secret"]
    values = dict(pair.partition("=")[::2] for pair in options["set"])
    if unknown := values.keys() - plain:
        raise UserError(
            f"--set knows {', '.join(plain)} for {source.platform}, not {min(unknown)}."
        )
    if options["secret_stdin"]:
        values |= {o.name: sys.stdin.readline().strip() for o in known if o.kind == "secret"}
    return {f"{source.platform}-{name}": value for name, value in values.items()}
