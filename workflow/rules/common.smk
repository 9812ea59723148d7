wildcard_constraints:
    modality="[^/]+",
    task="[^/]+",
    method=r"\w+",
    repeat=r"\d+",
