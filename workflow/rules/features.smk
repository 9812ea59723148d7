rule table_features:
    """One modality's features, from a table."""
    input:
        unpack(jobs.table_features.inputs),
    output:
        arrays=paths.FEATURES,
        table=paths.FEATURE_TABLE,
    log:
        "logs/features/{modality}.log",
    conda:
        "../../envs/viewalign.yaml"
    params:
        settings=jobs.table_features.settings,
        fingerprint=jobs.table_features.fingerprint,
    script:
        "../../scripts/table_features.py"
