rule table_features:
    """One modality's features, from a table."""
    input:
        unpack(jobs.table_features.inputs),
    output:
        arrays=paths.FEATURES,
        table=paths.FEATURE_TABLE,
    log:
        "logs/features/{modality}.log",
    wildcard_constraints:
        modality=jobs.table_features.only("modality"),
    group:
        "tables"
    conda:
        "../../envs/viewalign.yaml"
    threads: jobs.table_features.threads
    resources:
        mem_mb=jobs.table_features.mem_mb,
        runtime=jobs.table_features.minutes,
    params:
        settings=jobs.table_features.settings,
        fingerprint=jobs.table_features.fingerprint,
    script:
        "../../scripts/table_features.py"


rule image_features:
    """One modality's features, from its scans. A failed scan stops here, once qc.html shows it."""
    input:
        unpack(jobs.images.image_features.inputs),
        checks=ancient(paths.QC_PAGE),
    output:
        arrays=paths.FEATURES,
        table=paths.FEATURE_TABLE,
    log:
        "logs/features/{modality}.log",
    wildcard_constraints:
        modality=jobs.images.image_features.only("modality"),
    conda:
        "../../envs/viewalign.yaml"
    threads: jobs.images.image_features.threads
    resources:
        mem_mb=jobs.images.image_features.mem_mb,
        runtime=jobs.images.image_features.minutes,
    params:
        settings=jobs.images.image_features.settings,
        fingerprint=jobs.images.image_features.fingerprint,
    script:
        "../../scripts/image_features.py"


rule covariates:
    """The columns that the `covariates` control sees."""
    input:
        unpack(jobs.covariates.inputs),
    output:
        paths.COVARIATES,
    log:
        "logs/covariates.log",
    group:
        "tables"
    conda:
        "../../envs/viewalign.yaml"
    threads: jobs.covariates.threads
    resources:
        mem_mb=jobs.covariates.mem_mb,
        runtime=jobs.covariates.minutes,
    params:
        settings=jobs.covariates.settings,
        fingerprint=jobs.covariates.fingerprint,
    script:
        "../../scripts/covariates.py"
