from viewalign.core.files import write_tsv
from viewalign.evaluation.split_table import SplitsJob
from viewalign.orchestration.runtime import running

with running(snakemake, SplitsJob) as job:
    write_tsv(job.run(), snakemake.output[0])
