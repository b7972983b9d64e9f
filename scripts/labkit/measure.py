"""Times commands side by side."""

import os
import shlex
import statistics
import subprocess
import tempfile
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from .cluster import LabError

Command = Sequence[str | Path]


@dataclass(frozen=True)
class Cost:
    seconds: float
    megabytes: float

    def __str__(self) -> str:
        return f"{self.seconds:.3f} s, {self.megabytes:.0f} MB"


def once(command: Command, environment: Mapping[str, str]) -> Cost:
    """Exit 1 is an answer: the install fails. A program that could not run has no time worth comparing."""
    with tempfile.TemporaryFile("w+") as errors:
        start = time.perf_counter()
        process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=errors, env=environment)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode not in (0, 1):
            errors.seek(0)
            raise LabError(f"{shlex.join(map(str, command))}: exit {process.returncode}: {errors.read()[:600]}")
    return Cost(seconds, usage.ru_maxrss / 1024)


def medians(commands: Sequence[Command], environment: Mapping[str, str], runs: int) -> list[Cost]:
    """The commands take turns, so that a busy moment hits all alike. A first round warms the caches."""
    _, *rounds = ([once(command, environment) for command in commands] for _ in range(runs + 1))
    return [
        Cost(statistics.median(cost.seconds for cost in costs), max(cost.megabytes for cost in costs))
        for costs in zip(*rounds, strict=True)
    ]
