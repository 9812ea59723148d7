from viewalign.core.features import Features
from viewalign.core.records import save_record
from viewalign.evaluation.added_value import RefitJob
from viewalign.orchestration.runtime import running

with running(snakemake, RefitJob) as job:
    save_record(job.run(Features.load_named(job.modalities, snakemake.input.features)), snakemake.output[0])
