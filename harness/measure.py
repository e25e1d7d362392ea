"""Small sums for the benchmarks."""

from collections.abc import Iterable, Sequence

import psutil


def percentile(values: Sequence[float], share: float) -> float:
    return sorted(values)[min(int(len(values) * share), len(values) - 1)]


def memory_mb(processes: Iterable[psutil.Process]) -> float:
    """Proportional set size: shared pages count once."""
    return float(sum(process.memory_full_info().pss for process in processes)) / 1e6


def cpu_seconds(processes: Iterable[psutil.Process]) -> float:
    return sum(sum(process.cpu_times()[:4]) for process in processes)
