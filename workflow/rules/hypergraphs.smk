rule hypergraph:
    """One view's hypergraph. It uses no labels, so it serves every repeat, fold and grid point."""
    input:
        unpack(jobs.hypergraph.inputs),
    output:
        paths.HYPERGRAPH,
    log:
        "logs/hypergraphs/{task}/{view}.log",
    conda:
        "../../envs/viewalign.yaml"
    params:
        settings=jobs.hypergraph.settings,
        fingerprint=jobs.hypergraph.fingerprint,
    script:
        "../../scripts/hypergraph.py"
