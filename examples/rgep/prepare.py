"""Write a simulated cohort with FA, connectomes, and CSF for some."""

from pathlib import Path

from viewalign.simulate.connectomes import write_connectome_cohort

write_connectome_cohort(Path(__file__).with_name("data"))
