"""Clocks, memory gauges and the table that they fill."""

import os
import subprocess
import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from benchmarks.speed.corpus import Corpus
from tests.support.installation import Installation


@dataclass(frozen=True)
class Bench:
    data: Path
    pages: Path
    peers: Path
    """The Python of the peers' own environment."""
    folder: Path
    corpus: Corpus
    comments: int

    def installation(self, name: str) -> Installation:
        return Installation(self.folder / name)

    def peer(self, script: str, *arguments: object) -> list[str]:
        path = Path(__file__).with_name("peers") / f"{script}.py"
        return [str(part) for part in (self.peers, path, *arguments)]


@dataclass(frozen=True)
class Run:
    seconds: float
    megabytes: float
    output: str

    def __str__(self) -> str:
        return f"{self.seconds:.1f} s, {self.megabytes:.0f} MB"


def run(command: Sequence[str], env: dict[str, str] | None = None) -> Run:
    """The whole process. GNU time starts it, as a child of this one would inherit its peak."""
    read, write = os.pipe()
    gauged = ["/usr/bin/time", "--format=%M", f"--output=/dev/fd/{write}", *command]
    start = time.perf_counter()
    done = subprocess.run(gauged, env=env, pass_fds=[write], capture_output=True, text=True)
    seconds = time.perf_counter() - start
    os.close(write)
    with os.fdopen(read) as gauge:
        if done.returncode:
            raise RuntimeError(done.stderr)
        return Run(seconds, int(gauge.read()) / 1024, done.stdout)


def run_iicon(iicon: Installation, *arguments: object) -> Run:
    return run(iicon.command(*arguments), iicon.env)


def seconds_for(action: Callable[[], object]) -> float:
    start = time.perf_counter()
    action()
    return time.perf_counter() - start


def spread(seconds: Iterable[float]) -> str:
    median, p95 = np.percentile(list(seconds), [50, 95]) * 1000
    return f"{p95:.0f} ms (median {median:.0f})"


def peak_megabytes(pid: int) -> float:
    """Of the process or its largest child."""
    status = Path(f"/proc/{pid}/status").read_text()
    children = Path(f"/proc/{pid}/task/{pid}/children").read_text().split()
    own = int(status.partition("VmHWM:")[2].split()[0]) / 1024
    return max([own, *(peak_megabytes(int(child)) for child in children)])


def report(work: str, measured: object) -> None:
    print(f"| {work} | {measured} |", flush=True)
