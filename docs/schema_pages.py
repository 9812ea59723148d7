"""Writes the config's JSON schema, and the reference tables of configuration.md, from the config's models."""

import json
from pathlib import Path

from viewalign.config.schema import Config

ROOT = Path(__file__).parents[1]
MARK = "<!-- The rest of this page is written from the schema by `make schema`. -->\n"
SECTIONS = {
    "Config": "Top level",
    "SubjectsTable": "`subjects`",
    "TableModality": "A modality from a table",
    "LongLayout": "`long`",
    "ImageModality": "A modality from images",
    "Frames": "`frames`",
    "CustomAtlas": "`atlas`, if it is your own",
    "Registration": "`registration`",
    "TwoClassTask": "A task of two classes",
    "ClassesTask": "A task of several classes",
    "TargetTask": "A task that predicts a measurement",
    "TimeTask": "A task that predicts the time to an event",
    "OwnMethod": "Your own estimator in `methods`",
    "Harmonize": "`harmonize`",
    "Thresholds": "`thresholds`",
    "Evaluation": "`evaluation`",
    "Report": "`report`",
    "HypergraphSettings": "`hypergraph`",
    "Spectral": "`spectral`",
    "Connectomes": "`spectral.secondary`, if not a modality",
    "External": "`external`",
}


def pages():
    schema = Config.model_json_schema()
    models = {"Config": schema, **schema["$defs"]}
    page = ROOT / "docs/configuration.md"
    text = page.read_text().split(MARK)[0] + MARK
    for name in sorted(models, key=list(SECTIONS).index):
        text += f"\n## {SECTIONS[name]}\n\n| key | default | meaning |\n|---|---|---|\n"
        for key, field in models[name]["properties"].items():
            default = field.get("default")
            shown = (
                ""
                if default in (None, []) or isinstance(default, dict)
                else f"`{json.dumps(default)}`".replace('"', "")
            )
            required = key in models[name].get("required", ())
            text += (
                f"| `{key}` | {'required' if required else shown} | "
                f"{field.get('description', 'See below.').replace('*', chr(92) + '*')} |\n"
            )
    return {page: text, ROOT / "workflow/schemas/config.schema.json": json.dumps(schema, indent=2) + "\n"}


if __name__ == "__main__":
    for path, text in pages().items():
        path.write_text(text)
