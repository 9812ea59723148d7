"""From the tables that ADNI users download to a study."""

FREESURFER_TABLES = ("UCSFFSX", "UCSFFSX51", "UCSFFSX6", "UCSFFSX7")
CSF_TABLES = {"alzbio3": "UPENNBIOMK_MASTER", "elecsys": "UPENNBIOMK_ROCHE_ELECSYS"}
