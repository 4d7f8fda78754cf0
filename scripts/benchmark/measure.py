"""Times whole processes, and prints the results as rows of a Markdown table."""

import contextlib
import functools
import os
import shutil
import statistics
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Callable, Iterator, Sequence, TypeVar, Union

Command = Sequence[Union[str, Path]]
Result = TypeVar("Result")
MIB = 1 << 20
LEAST_ROUNDS = 4
CORES = sorted(os.sched_getaffinity(0))


class Failure(Exception):
    """A measurement that could not be made."""


@contextlib.contextmanager
def pinned(cores: int = 1) -> Iterator[None]:
    """Children inherit this. Left to move between cores, a program's time varies by half."""
    before = os.sched_getaffinity(0)
    os.sched_setaffinity(0, CORES[-cores:])
    try:
        yield
    finally:
        os.sched_setaffinity(0, before)


def alternate(seconds: float, *measures: Callable[[], Result]) -> list[list[Result]]:
    """Each one's results. They take turns for about that long, in reverse every other round."""
    turns: list[tuple[Callable[[], Result], list[Result]]] = [(one, []) for one in measures]
    end, rounds = time.monotonic() + seconds, 0
    while rounds < LEAST_ROUNDS or time.monotonic() < end:
        for measure, results in reversed(turns) if rounds % 2 else turns:
            results.append(measure())
        rounds += 1
    return [results for _, results in turns]


@dataclass
class Cost:
    seconds: list[float]    # by round
    memory: int             # the largest peak


@dataclass
class Stopwatch:
    program: Path
    cpu_time: bool

    def once(self, command: Command, status: int = 0) -> tuple[float, int]:
        """Its seconds and its peak memory."""
        found = shutil.which(command[0])
        if not found:
            raise Failure(f"{command[0]} is not installed")
        # Without a locale to load, cat is at its fastest.
        done = subprocess.run([self.program, found, *command[1:]], capture_output=True, text=True,
                              errors="replace", check=True, env=dict(os.environ, LC_ALL="C"))
        actual, wall, cpu, memory = done.stdout.split()
        if int(actual) != status:
            raise Failure(f"{' '.join(map(str, command[:5]))} exited with {actual}: "
                          f"{done.stderr[:300].strip()}")
        return float(cpu if self.cpu_time else wall), int(memory)

    def compare(self, seconds: float, *commands: Command, status: int = 0) -> list[Cost]:
        runs = [functools.partial(self.once, command, status) for command in commands]
        return [Cost([taken for taken, _ in rounds], max(memory for _, memory in rounds))
                for rounds in alternate(seconds, *runs)]


def milliseconds(seconds: float) -> str:
    return f"{seconds * 1000:,.{2 if seconds < 0.1 else 0}f} ms"


def mebibytes(size: int) -> str:
    return f"{size / MIB:.1f} MiB"


def print_cells(measure: str, figures: str, ratio: str) -> None:
    print(f"| {measure:60} | {figures:26} | {ratio:>7} |", flush=True)


def print_head() -> None:
    print_cells("Measure", "Figures", "Ratio")
    print("|---|---|--:|")


def print_row(measure: str, first: str, second: str, ratio: float) -> None:
    print_cells(measure, f"{first} / {second}", f"{ratio:.{2 if ratio < 10 else 1}f}x")


def print_times(measure: str, first: list[float], second: list[float]) -> None:
    """The two times of a round share any disturbance, so the ratio is the median of theirs."""
    print_row(measure, milliseconds(statistics.median(first)),
              milliseconds(statistics.median(second)),
              statistics.median(one / other for one, other in zip(first, second, strict=True)))


def print_sizes(measure: str, first: int, second: int) -> None:
    print_row(measure, mebibytes(first), mebibytes(second), first / second)


def print_memory(name: str, cost: Cost) -> None:
    print_cells(f"{name}: peak memory", mebibytes(cost.memory), "")


def print_unmeasured(measure: str, reason: str) -> None:
    print_cells(measure, f"not measured: {reason}", "")
