rule splits:
    """The outer folds that every method shares."""
    input:
        mark=paths.RECORDS_MARK,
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
        job=jobs.splits.job,
        fingerprint=jobs.splits.fingerprint,
    script:
        "../../scripts/splits.py"


rule evaluate:
    """One method on every fold of one repeat, each with its own inner cross-validation."""
    input:
        features=jobs.evaluate.reads(paths.FEATURES),
        hypergraphs=jobs.evaluate.reads(paths.HYPERGRAPH),
        mark=paths.RECORDS_MARK,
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
        job=jobs.evaluate.job,
        fingerprint=jobs.evaluate.fingerprint,
    script:
        "../../scripts/evaluate.py"


rule metrics:
    """Every prediction, the metrics, and the statistics that the report shows."""
    input:
        runs=jobs.evaluate.outputs,
        permutations=jobs.permute.outputs,
        refits=jobs.refit.outputs,
        features=jobs.metrics.reads(paths.FEATURES),
    output:
        predictions=paths.PREDICTIONS,
        metrics=paths.METRICS,
        by_fold=paths.FOLD_METRICS,
        chosen=paths.CHOSEN,
        statistics=paths.STATISTICS,
    log:
        "logs/metrics.log",
    conda:
        "../../envs/viewalign.yaml"
    threads: jobs.metrics.threads
    resources:
        mem_mb=jobs.metrics.mem_mb,
        runtime=jobs.metrics.minutes,
    params:
        job=jobs.metrics.job,
        fingerprint=jobs.metrics.fingerprint,
    script:
        "../../scripts/metrics.py"


rule refit:
    """One repeat of the refits that show what each modality adds."""
    input:
        features=jobs.refit.reads(paths.FEATURES),
        mark=paths.RECORDS_MARK,
    output:
        paths.REFITS,
    log:
        "logs/refit/{task}/{repeat}.log",
    conda:
        "../../envs/viewalign.yaml"
    threads: jobs.refit.threads
    resources:
        mem_mb=jobs.refit.mem_mb,
        runtime=jobs.refit.minutes,
    params:
        job=jobs.refit.job,
        fingerprint=jobs.refit.fingerprint,
    script:
        "../../scripts/refit.py"


rule permute:
    """The primary method's whole procedure, on shuffled labels."""
    input:
        features=jobs.permute.reads(paths.FEATURES),
        hypergraphs=jobs.permute.reads(paths.HYPERGRAPH),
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
        job=jobs.permute.job,
        fingerprint=jobs.permute.fingerprint,
    script:
        "../../scripts/permute.py"
