"""What every workflow job does around its work."""

import resource
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

from threadpoolctl import threadpool_limits

from viewalign.core.errors import InputError
from viewalign.core.progress import show_progress
from viewalign.core.records import load_all
from viewalign.orchestration.job_log import fail, output_to
from viewalign.orchestration.manifest import MANIFEST, Manifest

Job = TypeVar("Job")


@contextmanager
def running(snakemake: Any, kind: type[Job]) -> Iterator[Job]:
    """Yields the job, of this `kind`. Output goes to its log, and the cause of a failure to the terminal too.

    BLAS gets one thread, as its sums would otherwise depend on the number of cores.
    """
    log = Path(snakemake.log[0])
    with output_to(log), threadpool_limits(1):
        show_progress()
        try:
            job = snakemake.params.job
            assert isinstance(job, kind)
            (manifest,) = load_all(Manifest, [MANIFEST])
            manifest.require_job(list(snakemake.output), snakemake.params.fingerprint)
            yield job
            manifest.require_code()
            used = resource.getrusage(resource.RUSAGE_SELF)
            print(f"Used {used.ru_utime + used.ru_stime:.1f} CPU seconds and {used.ru_maxrss / 1024:.0f} MB.")
        except InputError as error:
            fail(f"Error: {error}")
        except Exception as error:
            traceback.print_exc()
            fail(f"Error: {type(error).__name__}: {error}\nDetails: {log.absolute()}")
