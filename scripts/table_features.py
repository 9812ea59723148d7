from viewalign.cohort.subjects import Subjects
from viewalign.cohort.tabular import read_modality
from viewalign.runtime import running

with running(snakemake) as job:
    features, *_ = read_modality(job.name, job.source, Subjects.read(job.subjects))
    features.save(snakemake.output.arrays)
    features.write_table(snakemake.output.table)
