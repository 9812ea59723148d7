from viewalign.core.features import Features
from viewalign.core.files import write_text
from viewalign.orchestration.runtime import running
from viewalign.prediction.model_file import save_model
from viewalign.prediction.training import freeze

with running(snakemake) as job:
    features = dict(zip(job.description.inputs, map(Features.load, snakemake.input.features), strict=True))
    frozen = freeze(job.description, features, job.subjects, job.y, job.groups, job.nuisance, job.image_files, job.seed)
    save_model(frozen, snakemake.output.model)
    write_text(frozen.weights().assign(task=job.description.task).to_json(orient="records"), snakemake.output.weights)
