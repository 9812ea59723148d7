import time

from viewalign.evaluation.cross_validation import cross_validate
from viewalign.evaluation.records import save_run
from viewalign.orchestration.runtime import running

with running(snakemake) as job:
    experiment = job.recipe.load(job.worker, snakemake.input.features, snakemake.input.hypergraphs, snakemake.threads)
    start = time.process_time()
    results = cross_validate(experiment, job.y, job.split)
    seconds = (time.process_time() - start) / len(results)
    save_run(snakemake.output[0], job.run | {"seconds": seconds}, results, job.recipe.subjects, job.y)
