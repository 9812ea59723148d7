import json

from viewalign.core.files import write_text
from viewalign.evaluation.cross_validation import permuted_auc
from viewalign.orchestration.runtime import running

with running(snakemake) as job:
    experiment = job.recipe.load(job.worker, snakemake.input.features, snakemake.input.hypergraphs, snakemake.threads)
    rows = [{"task": job.task, "AUC": permuted_auc(experiment, job.y, job.split, number)} for number in job.numbers]
    write_text(json.dumps(rows), snakemake.output[0])
