rule splits:
    """The outer folds that every method shares."""
    input:
        unpack(jobs.splits.inputs),
    output:
        paths.SPLITS,
    log:
        "logs/splits/{task}.log",
    conda:
        "../../envs/viewalign.yaml"
    params:
        settings=jobs.splits.settings,
        fingerprint=jobs.splits.fingerprint,
    script:
        "../../scripts/splits.py"


rule evaluate:
    """One method on every fold of one repeat, each with its own inner cross-validation."""
    input:
        unpack(jobs.evaluate.inputs),
    output:
        paths.RUN,
    log:
        "logs/evaluate/{task}/{method}/{repeat}.log",
    conda:
        "../../envs/viewalign.yaml"
    params:
        settings=jobs.evaluate.settings,
        fingerprint=jobs.evaluate.fingerprint,
    script:
        "../../scripts/evaluate.py"


rule metrics:
    """Every prediction, and the metrics."""
    input:
        unpack(jobs.metrics.inputs),
    output:
        predictions=paths.PREDICTIONS,
        metrics=paths.METRICS,
        by_fold=paths.FOLD_METRICS,
        chosen=paths.CHOSEN,
    log:
        "logs/metrics.log",
    conda:
        "../../envs/viewalign.yaml"
    params:
        settings=jobs.metrics.settings,
        fingerprint=jobs.metrics.fingerprint,
    script:
        "../../scripts/metrics.py"


rule permute:
    """The primary method's whole procedure, on shuffled labels."""
    input:
        unpack(jobs.permute.inputs),
    output:
        paths.PERMUTATIONS,
    log:
        "logs/permute/{task}/{batch}.log",
    conda:
        "../../envs/viewalign.yaml"
    params:
        settings=jobs.permute.settings,
        fingerprint=jobs.permute.fingerprint,
    script:
        "../../scripts/permute.py"
