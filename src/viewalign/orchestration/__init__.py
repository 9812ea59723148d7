"""The only code that knows Snakemake: jobs, their fingerprints and costs, and the results folder."""
