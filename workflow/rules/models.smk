rule final_model:
    """One task's vahl_plus, fitted on all of its subjects, with its held-out results for the model card."""
    input:
        features=jobs.final_model.reads(paths.FEATURES),
        statistics=paths.STATISTICS,
    output:
        model=paths.MODEL,
        weights=paths.MODEL_WEIGHTS,
    log:
        "logs/final_model/{task}.log",
    conda:
        "../../envs/viewalign.yaml"
    threads: jobs.final_model.threads
    resources:
        mem_mb=jobs.final_model.mem_mb,
        runtime=jobs.final_model.minutes,
    params:
        job=jobs.final_model.job,
        fingerprint=jobs.final_model.fingerprint,
    script:
        "../../scripts/final_model.py"


rule external:
    """A second cohort, scored by the frozen model."""
    input:
        model=paths.MODEL,
        features=jobs.external.reads(paths.EXTERNAL_FEATURES),
        training_features=jobs.external.reads(paths.FEATURES),
    output:
        table=paths.EXTERNAL_TABLE,
        summary=paths.EXTERNAL_SUMMARY,
    log:
        "logs/external/{task}.log",
    conda:
        "../../envs/viewalign.yaml"
    threads: jobs.external.threads
    resources:
        mem_mb=jobs.external.mem_mb,
        runtime=jobs.external.minutes,
    params:
        job=jobs.external.job,
        fingerprint=jobs.external.fingerprint,
    script:
        "../../scripts/external.py"
