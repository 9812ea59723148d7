"""The config's section for a second cohort."""

from typing import Any

# These say where and how one cohort's files are kept. Every other setting defines the features.
OWN_TO_A_COHORT = {
    *(
        "table",
        "id",
        "long",
        "encoding",
        "sheet",
        "where",
        "decimal",
        "exclude",
        "images",
        "manifest",
        "path_column",
        "bids",
    ),
    *("session", "tracer", "entities", "frames", "masks", "exclude_subjects", "accept_subjects"),
}


def with_inherited_settings(config: Any) -> Any:
    """A raw config in which each external modality has the main cohort's settings, unless it gives its own."""
    try:
        main, merged = config["modalities"], {}
        for name, own in config["external"]["modalities"].items():
            inherited = {}
            if name in main and ("table" in own) == ("table" in main[name]):
                inherited = {key: value for key, value in main[name].items() if key not in OWN_TO_A_COHORT}
            merged[name] = inherited | own
    except (AttributeError, KeyError, TypeError):  # absent, or malformed in a way that the schema will name
        return config
    return config | {"external": config["external"] | {"modalities": merged}}
