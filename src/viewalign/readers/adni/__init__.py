"""From the tables that ADNI users download to a study."""

PHASES = ("ADNI1", "ADNIGO", "ADNI2", "ADNI3", "ADNI4")
FREESURFER_TABLES = ("UCSFFSX", "UCSFFSX51", "UCSFFSX6", "UCSFFSX7")
ASSAYS = ("alzbio3", "elecsys")
TAU_TRACERS = ("FTP", "MK6240", "PI2620")
