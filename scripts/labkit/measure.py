"""Times commands side by side."""

import random
import shlex
import statistics
import subprocess
import tempfile
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from .cluster import SCRIPTS, LabError

Command = Sequence[str | Path]


@dataclass(frozen=True)
class Cost:
    seconds: float
    megabytes: float
    baseline: "Cost | None" = None
    """What another build of the same program took for the same work."""

    def __str__(self) -> str:
        return f"{self.seconds:.3f} s, {self.megabytes:.0f} MB"


def seconds(command: Command, environment: Mapping[str, str]) -> float:
    """A program that fails has not done the work, so its time says nothing. A checker's exit 1 is an answer."""
    start = time.perf_counter()
    done = subprocess.run(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, env=environment, check=False)
    elapsed = time.perf_counter() - start
    if done.returncode not in ((0, 1) if {"check", "diagnose", "kubeconform"} & set(command) else (0,)):
        raise LabError(f"{shlex.join(map(str, command))}: exit {done.returncode}: {done.stderr.decode()[:600]}")
    return elapsed


def megabytes(command: Command, environment: Mapping[str, str]) -> float:
    """Through GNU time, because a child of this process would inherit its peak."""
    folder = subprocess.run([SCRIPTS / "lab", "tool", "time"], capture_output=True, text=True, check=True).stdout
    with tempfile.NamedTemporaryFile("r") as peak:
        seconds([Path(folder.strip(), "time"), "-q", "-f", "%M", "-o", peak.name, *command], environment)
        return int(peak.read()) * 1024 / 1e6


def medians(commands: Sequence[Command], environment: Mapping[str, str], runs: int) -> list[Cost]:
    """The commands take turns, so that a busy moment hits all alike. A first round warms the caches."""
    peaks = [megabytes(command, environment) for command in commands]
    times: list[list[float]] = [[] for _ in commands]
    # In a fixed order, one command would always pay for the garbage that another leaves in the API server.
    order = random.Random(0)
    for _ in range(runs):
        for at in order.sample(range(len(commands)), len(commands)):
            times[at].append(seconds(commands[at], environment))
    return [Cost(statistics.median(own), peak) for own, peak in zip(times, peaks, strict=True)]
