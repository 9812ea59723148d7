"""What each job asks a scheduler for, from the size of its input.

The figures are several times what the benchmarks measured: a job that runs out is lost, and a retry
with more would run inside the first allocation.
"""

from dataclasses import dataclass, replace
from math import ceil

MOST_MINUTES = 48 * 60
JOBS_THAT_FILL_A_MACHINE = 8


@dataclass(frozen=True)
class Cost:
    mem_mb: int
    minutes: int
    threads: int = 1

    def plus(self, mem_mb: float = 0, seconds: float = 0, threads: int = 1) -> "Cost":
        minutes = min(self.minutes + ceil(seconds / 60), MOST_MINUTES)
        return replace(self, mem_mb=self.mem_mb + ceil(mem_mb), minutes=minutes, threads=threads)


def least(subjects: int, features: int) -> Cost:
    """Every job on a cluster plans the study again, which reads every table."""
    return Cost(900, 10).plus(subjects * features * 3e-4, subjects * features * 1e-4)


def raw_t1(base: Cost, resolution: float) -> Cost:
    return base.plus(2000 + 1000 / resolution**3, 600 + 600 / resolution**3)


def raw_pet(base: Cost, resolution: float) -> Cost:
    return base.plus(500 + 1000 / resolution**3, 300)


def scans(base: Cost, count: int) -> Cost:
    return base.plus(600 + 0.3 * count, 5 * count)


def hypergraph(base: Cost, subjects: int, features: int) -> Cost:
    rank = min(subjects, features)
    return base.plus(subjects * rank * 6e-4, (subjects * rank) ** 2 * 4e-9, threads=min(1 + subjects // 1000, 8))


def fits(base: Cost, subjects: int, features: int, count: int) -> Cost:
    return base.plus(
        0.15 * subjects + subjects * features * 1e-4, count * (1 + subjects * features * 2e-5 + subjects**2 * 4e-6)
    )


def batched_fits(base: Cost, subjects: int, features: int, count: int, jobs: int) -> Cost:
    """Threads are for when there are too few such jobs to keep the cores busy."""
    seconds = count * subjects * min(subjects, features) * 5e-7
    threads = 4 if jobs < JOBS_THAT_FILL_A_MACHINE and seconds > 120 else 1
    return base.plus((0.1 + 0.05 * threads) * subjects + count * subjects * 2e-6, seconds, threads)


def embeddings(base: Cost, subjects: int, count: int) -> Cost:
    return base.plus(1000 + subjects**2 * 2e-4, 600 + count * (2 + subjects**2 * 5e-6))


def summary(base: Cost, predictions: int) -> Cost:
    return base.plus(600 + predictions * 1e-3, predictions * 1e-3)
