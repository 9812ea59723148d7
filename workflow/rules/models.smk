rule final_model:
    """One task's vahl_plus, fitted on all of its subjects, for `viewalign predict`."""
    input:
        unpack(jobs.models.final_model.inputs),
    output:
        model=paths.MODEL,
        weights=paths.MODEL_WEIGHTS,
    log:
        "logs/final_model/{task}.log",
    conda:
        "../../envs/viewalign.yaml"
    threads: jobs.models.final_model.threads
    resources:
        mem_mb=jobs.models.final_model.mem_mb,
        runtime=jobs.models.final_model.minutes,
    params:
        settings=jobs.models.final_model.settings,
        fingerprint=jobs.models.final_model.fingerprint,
    script:
        "../../scripts/final_model.py"


rule external:
    """A second cohort, scored by the frozen model."""
    input:
        unpack(jobs.models.external.inputs),
    output:
        table=paths.EXTERNAL_TABLE,
        run=paths.EXTERNAL_RUN,
    log:
        "logs/external/{task}.log",
    conda:
        "../../envs/viewalign.yaml"
    threads: jobs.models.external.threads
    resources:
        mem_mb=jobs.models.external.mem_mb,
        runtime=jobs.models.external.minutes,
    params:
        settings=jobs.models.external.settings,
        fingerprint=jobs.models.external.fingerprint,
    script:
        "../../scripts/external.py"
