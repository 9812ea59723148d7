from viewalign.orchestration.runtime import running

with running(snakemake) as job:
    job.features.save(snakemake.output[0])
