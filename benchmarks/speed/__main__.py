"""Times each interface as users call it, beside its peers. docs/speed.md has the method."""

import os
from argparse import ArgumentParser
from pathlib import Path
from tempfile import TemporaryDirectory

import django

# The tests' settings, which keep every process started here away from any real installation.
os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
django.setup()

from benchmarks.speed import crawling, growth, newsroom, scoring  # noqa: E402
from benchmarks.speed.corpus import Corpus  # noqa: E402
from benchmarks.speed.measuring import Bench  # noqa: E402

PARTS = {
    "scoring": scoring.against_the_peer,
    "fidelity": scoring.fidelity,
    "clm": scoring.trained_clm,
    "crawling": crawling.against_the_peer,
    "growth": growth.tenfold,
    "related": newsroom.related_articles,
    "newsroom": newsroom.on_both_databases,
}

parser = ArgumentParser(description=__doc__)
parser.add_argument("data", type=Path)
parser.add_argument("pages", type=Path)
parser.add_argument("peers", type=Path, help="the Python of the peers' environment")
parser.add_argument("--only", nargs="+", choices=PARTS, default=list(PARTS))
parser.add_argument("--comments", type=int, default=1_000_000)
parser.add_argument("--folder", type=Path, help="keeps the large installation for the next run")
options = parser.parse_args()

print("| Work | Measured |\n|---|---|")
with TemporaryDirectory() as scratch:
    folder = options.folder or Path(scratch)
    for part in options.only:
        corpus = Corpus(options.data)
        PARTS[part](
            Bench(options.data, options.pages, options.peers, folder, corpus, options.comments)
        )
