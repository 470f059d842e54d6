"""Measuring time, and printing tables."""

import time
from collections.abc import Callable
from typing import Any


def best_times(*tasks: Callable[[], Any], budget: float = 1.0) -> list[float]:
    """Each task's least processor time in seconds, over rounds in which they take turns.

    There are at least two rounds, unless one alone takes over ten times the budget.
    """
    rounds: list[list[float]] = []
    while len(rounds) < 200 and sum(map(sum, rounds)) < budget * (1 if len(rounds) > 1 else 10):
        rounds.append([_time(task) for task in tasks])
    return [min(times) for times in zip(*rounds, strict=True)]


def _time(task: Callable[[], Any]) -> float:
    start = time.process_time()
    task()
    return time.process_time() - start


def ms(seconds: float) -> str:
    """Milliseconds, to about three digits."""
    return f"{seconds * 1e3:,.0f}" if seconds >= 0.1 else f"{seconds * 1e3:.3g}"


def print_header(title: str, *columns: str) -> None:
    """The start of a Markdown table."""
    print(f"\n### {title}\n\n| {' | '.join(columns)} |\n|---|{'--:|' * (len(columns) - 1)}")


def print_row(*cells: object) -> None:
    """A row of that table, which shows as soon as it is measured."""
    print(f"| {' | '.join(map(str, cells))} |", flush=True)
