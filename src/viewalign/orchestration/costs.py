"""What each job asks a scheduler for, from the size of its input.

The figures are several times what the benchmarks measured, as a job that runs out must start again.
In each function, `base` is the cost of `least`.
"""

from dataclasses import dataclass
from math import ceil

MOST_MINUTES = 48 * 60
MOST_THREADS = 8
JOBS_THAT_FILL_A_MACHINE = 8


@dataclass(frozen=True)
class Cost:
    """A job's memory, time and threads."""

    mem_mb: int
    minutes: int
    threads: int = 1

    def plus(self, *, mem_mb: float, seconds: float, threads: int = 1) -> "Cost":
        """This much more memory and time, on this many threads."""
        return Cost(self.mem_mb + ceil(mem_mb), min(self.minutes + ceil(seconds / 60), MOST_MINUTES), threads)


def least(subjects: int, features: int) -> Cost:
    """Every job on a cluster plans the study again, which reads every table."""
    python_and_libraries = Cost(mem_mb=900, minutes=10)
    mb_a_cell, seconds_a_cell = 3e-4, 1e-4  # a cell is read as a Python string
    cells = subjects * features
    return python_and_libraries.plus(mem_mb=cells * mb_a_cell, seconds=cells * seconds_a_cell)


def raw_t1(base: Cost, resolution: float) -> Cost:
    """One head, at a voxel size of `resolution` mm. The skull stripper's part does not depend on that."""
    stripping = base.plus(mem_mb=2000, seconds=600)
    voxels = 1 / resolution**3  # as a multiple of those at 1 mm
    return stripping.plus(mem_mb=1000 * voxels, seconds=600 * voxels)


def segmented_t1(base: Cost, resolution: float) -> Cost:
    """As `raw_t1`, with SAMSEG. Its time does not go by the voxel size, and is longest for atrophied brains."""
    return raw_t1(base, resolution).plus(mem_mb=1600, seconds=1200)


def raw_pet(base: Cost, resolution: float) -> Cost:
    """One scan, measured on its T1's grid of `resolution` mm."""
    registration_mb, grid_mb = 500, 1000 / resolution**3
    return base.plus(mem_mb=registration_mb + grid_mb, seconds=300)


def scans(base: Cost, count: int) -> Cost:
    """`count` maps or segmentations. One is in memory at a time, but every picture is kept."""
    image_mb, picture_mb, seconds_each = 900, 0.3, 10
    return base.plus(mem_mb=image_mb + picture_mb * count, seconds=seconds_each * count)


def gathered_scans(base: Cost, count: int) -> Cost:
    """Reading the records of `count` scans, with their pictures."""
    page_mb, picture_mb, seconds_each = 600, 0.3, 0.3
    return base.plus(mem_mb=page_mb + picture_mb * count, seconds=seconds_each * count)


def hypergraph(base: Cost, subjects: int, features: int) -> Cost:
    """One view's sparse codes. A code has at most as many members as the features have dimensions."""
    members = subjects * min(subjects, features)
    mb_a_member, seconds_a_pair, subjects_a_thread = 6e-4, 4e-9, 1000
    threads = min(1 + subjects // subjects_a_thread, MOST_THREADS)
    return base.plus(mem_mb=members * mb_a_member, seconds=members**2 * seconds_a_pair, threads=threads)


def fits(base: Cost, subjects: int, features: int, count: int) -> Cost:
    """`count` fits, one after another, of a method that may compare every pair of subjects."""
    cells, pairs = subjects * features, subjects**2
    mb_a_subject, mb_a_cell = 0.15, 1e-4
    seconds_a_fit, seconds_a_cell, seconds_a_pair = 1, 2e-5, 4e-6
    each = seconds_a_fit + cells * seconds_a_cell + pairs * seconds_a_pair
    return base.plus(mem_mb=subjects * mb_a_subject + cells * mb_a_cell, seconds=count * each)


def batched_fits(base: Cost, subjects: int, features: int, count: int, jobs: int) -> Cost:
    """`count` fits of VAHL. Threads are for when there are too few such `jobs` to keep the cores busy."""
    members, seconds_a_member = subjects * min(subjects, features), 5e-7  # of all hyperedges
    seconds, worth_dividing = count * members * seconds_a_member, 120
    threads = 4 if jobs < JOBS_THAT_FILL_A_MACHINE and seconds > worth_dividing else 1
    graphs_mb, batch_mb, scores_mb = 0.1 * subjects, 0.05 * subjects, 2e-6 * count * subjects
    return base.plus(mem_mb=graphs_mb + threads * batch_mb + scores_mb, seconds=seconds, threads=threads)


def embeddings(base: Cost, subjects: int, count: int) -> Cost:
    """`count` solutions of R-GEP on dense matrices, after a decomposition of any connectomes."""
    decomposed = base.plus(mem_mb=1000, seconds=600)
    mb_a_pair, seconds_a_solution, seconds_a_pair = 2e-4, 2, 5e-6
    each = seconds_a_solution + subjects**2 * seconds_a_pair
    return decomposed.plus(mem_mb=subjects**2 * mb_a_pair, seconds=count * each)


def summary(base: Cost, predictions: int) -> Cost:
    """Tables and figures from this many held-out `predictions`."""
    figures_mb, mb_a_row, seconds_a_row = 600, 1e-3, 1e-3
    return base.plus(mem_mb=figures_mb + predictions * mb_a_row, seconds=predictions * seconds_a_row)
