"""Scoring against sentence-transformers, and what the faster encoder costs in quality."""

import json
import time
from functools import cache
from pathlib import Path
from statistics import median

import numpy as np
import platformdirs

from benchmarks.speed.measuring import Bench, report, run, run_iicon, seconds_for
from crawling.formats.files import ThreadFiles
from crawling.formats.thread_file import thread_line
from iicon_site.sample import sample_threads
from ranking.clm.serving import trained_towers
from ranking.encoder.base import MEANING, base_encoder
from ranking.encoder.gpu import FullEncoder
from ranking.evaluation.tallies import tally_ranking
from ranking.evaluation.truth import Truth
from ranking.rankers import blend
from ranking.reading import read_together
from ranking.toolkit import Toolkit
from tests.support.installation import Installation
from tests.support.servers import wait_until

CACHE = Path(platformdirs.user_cache_dir("iicon"))
INPUTS = {"14 real threads": ("globe", "nyt-2015", "yahoo"), "680 short threads": ("nyt-2014",)}


def against_the_peer(bench: Bench) -> None:
    base_encoder(CACHE)
    iicon, file = bench.installation("scoring"), bench.folder / "scoring.jsonl"
    file.write_text(thread_line(sample_threads()[0]))
    small = median(run_iicon(iicon, "rank", file).seconds for _ in range(5))
    report(f"`rank`, {len(sample_threads()[0].comments)} comments", f"{small:.2f} s")
    for name, sets in INPUTS.items():
        file.write_text("".join((bench.data / f"{one}.jsonl").read_text() for one in sets))
        texts = [comment.text for thread in ThreadFiles([file]) for comment in thread.comments]
        ours, (encoding, whole, _) = run_iicon(iicon, "rank", file), _by_the_peer(bench, texts)
        report(
            f"`rank`, {len(texts):,} comments in {name}",
            f"{len(texts) / ours.seconds:.0f} a second against {len(texts) / encoding:.0f}: "
            f"{encoding / ours.seconds:.2f}x ({whole / ours.seconds:.2f}x with the peer's start)",
        )
        served = _by_the_workers(bench.installation(f"scoring-{sets[0]}"), file)
        report(
            "The same, from `import` until `serve` has scored them",
            f"{len(texts) / served:.0f} a second: {encoding / served:.2f}x",
        )


def fidelity(bench: Bench) -> None:
    texts = bench.corpus.real_texts[::15]
    cosines = (base_encoder(CACHE).encode(texts)[:, MEANING] * _by_the_peer(bench, texts)[2]).sum(1)
    report(f"Mean cosine to fp32, {len(texts):,} comments", f"{cosines.mean():.4f}")
    served = _auc(bench, Toolkit(CACHE))
    full = _auc(bench, Toolkit(CACHE, stand_in=cache(FullEncoder)))
    report("AUC on nyt-2014", f"{served:.4f} against {full:.4f} with fp32")


def trained_clm(bench: Bench) -> None:
    iicon, file = bench.installation("clm"), bench.folder / "clm.jsonl"
    file.write_text("".join(map(thread_line, sample_threads())))
    run_iicon(iicon, "train", "clm", file, "--epochs", 1, "--output", iicon.home / "trained")
    towers, texts = trained_towers(iicon.home / "trained"), bench.corpus.real_texts[::15]
    assert towers
    trained = len(texts) / seconds_for(lambda: towers.comment.encode(texts))
    base = len(texts) / seconds_for(lambda: base_encoder(CACHE).encode(texts))
    report("A trained CLM's encoder", f"{trained:.0f} a second against the base's {base:.0f}")


def _by_the_workers(iicon: Installation, file: Path) -> float:
    iicon.start()
    try:
        iicon.wait_for_jobs()
        start = time.perf_counter()
        articles = iicon.records("import", file)[0]["articles"]
        wait_until(lambda: iicon.count("ranking_scoring") == articles)
        return time.perf_counter() - start
    finally:
        iicon.stop()


def _by_the_peer(bench: Bench, texts: list[str]) -> tuple[float, float, np.ndarray]:
    given, made = bench.folder / "texts.json", bench.folder / "vectors.npy"
    given.write_text(json.dumps(texts))
    peer = run(bench.peer("encode", given, made))
    return float(peer.output), peer.seconds, np.load(made)


def _auc(bench: Bench, toolkit: Toolkit) -> float:
    tallies = (
        tally_ranking(reading.thread, blend.score(reading).values, Truth("pick", 0.5, 0))
        for reading in read_together(ThreadFiles([bench.data / "nyt-2014.jsonl"]), toolkit)
    )
    total, weight = np.sum([tally["auc"] for tally in tallies if "auc" in tally], axis=0)
    return total / weight
