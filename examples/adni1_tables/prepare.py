"""Write the tables of a simulated cohort in the shape of ADNI-1."""

from pathlib import Path

from viewalign.simulate.adni1 import simulate_adni1

simulate_adni1(seed=0).write(Path(__file__).with_name("data"))
