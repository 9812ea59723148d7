rule splits:
    """The outer folds that every method shares."""
    input:
        unpack(jobs.splits.inputs),
    output:
        paths.SPLITS,
    log:
        "logs/splits/{task}.log",
    group:
        "tables"
    conda:
        "../../envs/viewalign.yaml"
    threads: jobs.splits.threads
    resources:
        mem_mb=jobs.splits.mem_mb,
        runtime=jobs.splits.minutes,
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
    threads: jobs.evaluate.threads
    resources:
        mem_mb=jobs.evaluate.mem_mb,
        runtime=jobs.evaluate.minutes,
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
    group:
        "summaries"
    conda:
        "../../envs/viewalign.yaml"
    threads: jobs.metrics.threads
    resources:
        mem_mb=jobs.metrics.mem_mb,
        runtime=jobs.metrics.minutes,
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
    threads: jobs.permute.threads
    resources:
        mem_mb=jobs.permute.mem_mb,
        runtime=jobs.permute.minutes,
    params:
        settings=jobs.permute.settings,
        fingerprint=jobs.permute.fingerprint,
    script:
        "../../scripts/permute.py"
