"""Times whole processes, and prints the results as rows of a Markdown table."""

import os
import shutil
import statistics
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Callable, Sequence, TypeVar, Union

Command = Sequence[Union[str, Path]]
Result = TypeVar("Result")
MIB = 1 << 20
LEAST_ROUNDS = 3


class Failure(Exception):
    """A measurement that could not be made."""


def repeat(seconds: float, measure: Callable[[], Result]) -> list[Result]:
    """Repeats it for about that long, so that a slower machine takes no longer."""
    results: list[Result] = []
    end = time.monotonic() + seconds
    while len(results) < LEAST_ROUNDS or time.monotonic() < end:
        results.append(measure())
    return results


@dataclass
class Cost:
    seconds: float
    memory: int
    median_seconds: float = 0


@dataclass
class Stopwatch:
    program: Path
    cpu_time: bool

    def once(self, command: Command, status: int) -> Cost:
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
        return Cost(float(cpu if self.cpu_time else wall), int(memory))

    def compare(self, seconds: float, *commands: Command, status: int = 0) -> list[Cost]:
        """Each one's best time and worst memory. They take turns, and so share any disturbance."""
        rounds = repeat(seconds, lambda: [self.once(command, status) for command in commands])
        return [Cost(min(cost.seconds for cost in costs), max(cost.memory for cost in costs),
                     statistics.median(cost.seconds for cost in costs))
                for costs in zip(*rounds)]


def milliseconds(seconds: float) -> str:
    return f"{seconds * 1000:,.{2 if seconds < 0.1 else 0}f} ms"


def mebibytes(size: int) -> str:
    return f"{size / MIB:.1f} MiB"


def print_cells(*cells: str) -> None:
    widths = (60, 26, 7, 8, 6)
    print("|", " | ".join(cell.ljust(width) for cell, width in zip(cells, widths)), "|", flush=True)


def print_head() -> None:
    print_cells("Measure", "Figures", "Ratio", "Target", "")
    print("|---|---|--:|--:|---|")


def print_row(measure: str, figures: str, ratio: float, least: float = 0, most: float = 0) -> None:
    """With neither bound, the row has no target."""
    target, verdict = "", ""
    if least or most:
        target = f">= {least}x" if least else f"<= {most}x"
        verdict = "met" if least <= ratio <= (most or ratio) else "missed"
    print_cells(measure, figures, f"{ratio:.{2 if ratio < 10 else 1}f}x", target, verdict)


def print_times(measure: str, first: float, second: float, **target: float) -> None:
    print_row(measure, f"{milliseconds(first)} / {milliseconds(second)}", first / second, **target)


def print_sizes(measure: str, first: int, second: int, most: float) -> None:
    print_row(measure, f"{mebibytes(first)} / {mebibytes(second)}", first / second, most=most)


def print_unmeasured(measure: str, reason: str) -> None:
    print_cells(measure, f"not measured: {reason}", "", "", "missed")
