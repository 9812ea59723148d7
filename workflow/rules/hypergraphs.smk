rule hypergraph:
    """One view's hypergraph. It uses no labels, so it serves every repeat, fold and grid point."""
    input:
        features=jobs.hypergraph.reads(paths.FEATURES),
    output:
        paths.HYPERGRAPH,
    log:
        "logs/hypergraphs/{task}/{view}.log",
    group:
        "hypergraphs"
    conda:
        "../../envs/viewalign.yaml"
    threads: jobs.hypergraph.threads
    resources:
        mem_mb=jobs.hypergraph.mem_mb,
        runtime=jobs.hypergraph.minutes,
    params:
        job=jobs.hypergraph.job,
        fingerprint=jobs.hypergraph.fingerprint,
    script:
        "../../scripts/hypergraph.py"
