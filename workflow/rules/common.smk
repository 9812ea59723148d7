wildcard_constraints:
    modality="[^/]+",
    subject="[^/]+",
    batch=r"\d+",
    task="[^/]+",
    method="[^/]+",
    repeat=r"\d+",
