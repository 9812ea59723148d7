from viewalign.core.files import require_unchanged
from viewalign.imaging.jobs import T1Job
from viewalign.imaging.native.anatomy import save_anatomy
from viewalign.imaging.native.t1 import process_t1
from viewalign.imaging.record import save_records
from viewalign.orchestration.runtime import running

with running(snakemake, T1Job) as job:
    record, anatomy = process_t1(job.path, job.recipe, job.mask, job.template, job.resolution)
    require_unchanged(job.contents)
    save_anatomy(anatomy, snakemake.output.anatomy)
    save_records({job.subject: record}, snakemake.output.record)
