"""Between the library and Snakemake: the plan of a study, and the jobs that carry it out."""
