from viewalign.core.features import Features
from viewalign.core.files import write_text, write_tsv
from viewalign.orchestration.runtime import running
from viewalign.prediction.model_file import load_model

with running(snakemake) as job:
    frozen = load_model(snakemake.input.model)
    features = dict(zip(job.modalities, map(Features.load, snakemake.input.features), strict=True))
    scored = frozen.predict(job.subjects, features, job.covariates)
    scored.insert(1, "y_true", job.y)
    write_tsv(scored, snakemake.output.table)
    write_text(
        scored.assign(task=frozen.description.task).to_json(orient="records", double_precision=15), snakemake.output.run
    )
