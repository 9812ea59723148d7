from viewalign.orchestration.runtime import running
from viewalign.readers.jobs import TableJob

with running(snakemake, TableJob) as job:
    features = job.run()
    features.save(snakemake.output.arrays)
    features.write_table(snakemake.output.table)
