"""Each kind of input at its usual size, and at ten times that."""

from benchmarks.speed.corpus import write
from benchmarks.speed.measuring import Bench, report, run_iicon


def tenfold(bench: Bench) -> None:
    iicon, make = bench.installation("growth"), bench.corpus
    # The encoder's time would hide the rest, and it is left out for other languages than English.
    no_encoder = ("--language", "de")
    inputs = {
        "a thread of {:,} comments": (300, lambda n: [make.thread(1, n)], ()),
        "the same without the encoder, {:,}": (2_000, lambda n: [make.thread(1, n)], no_encoder),
        "an article of {:,} words": (2_000, lambda n: [make.thread(1, 50, words=n)], ()),
        "DLM alone, {:,} words": (
            20_000,
            lambda n: [make.thread(1, 50, words=n)],
            ("--ranker", "dlm", *no_encoder),
        ),
        "a file of {:,} comments, without the encoder": (
            3_000,
            lambda n: make.newsroom(n // 50, n),
            no_encoder,
        ),
    }
    for name, (usual, threads_of, options) in inputs.items():
        small, large = (
            run_iicon(iicon, "rank", write(bench.folder / "growth.jsonl", threads_of(n)), *options)
            for n in (usual, 10 * usual)
        )
        report(f"`rank`, {name.format(usual)}; ten times that", f"{small}; {large}")
