"""The classification methods. They take arrays, and know nothing of files, configs or Snakemake."""
