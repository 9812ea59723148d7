wildcard_constraints:
    modality="[^/]+",
    subject="[^/]+",
    batch=r"\d+",
    task="[^/]+",
    method=r"\w+",
    repeat=r"\d+",
