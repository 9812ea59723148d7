import re

import pytest
import yaml

import schema_pages
from support import code_blocks
from viewalign.config.loading import load_config
from viewalign.config.schema import Config
from viewalign.models.registry import METHODS
from viewalign.orchestration.paths import WORKFLOW

PAGES = [WORKFLOW / "README.md", *sorted((WORKFLOW / "docs").glob("*.md"))]


def test_the_schema_and_the_configuration_page_are_current():
    for path, text in schema_pages.pages().items():
        assert path.read_text() == text, "Run `make schema`."


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_configs_are_valid_code_runs_and_links_lead_somewhere(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    rest = {"subjects": {"table": "s.csv"}, "modalities": {"PET": {"images": "{subject}", "kind": "pet"}}, "tasks": {}}
    for block in code_blocks(page, "yaml"):
        Config.model_validate(rest | yaml.safe_load(block))
    for block in code_blocks(page, "python") if page.name != "tutorial.md" else ():  # tests/long runs that one
        exec(block, {})
    for link in re.findall(r"\]\((?!https)([^)#]+)", page.read_text()):
        assert (page.parent / link).exists()


def test_every_method_and_rule_is_documented():
    methods, graph = ((WORKFLOW / f"docs/{name}.md").read_text() for name in ("methods", "architecture"))
    assert [name for name in METHODS if name not in methods.lower()] == []
    rules = re.findall(
        r"^rule (\w+)", "".join(path.read_text() for path in (WORKFLOW / "workflow/rules").iterdir()), re.MULTILINE
    )
    assert set(rules) == set(re.findall(r"\w+", graph.split("graph LR")[1].split("```")[0]))


@pytest.mark.parametrize(
    "path", [WORKFLOW / "config.yaml", *WORKFLOW.glob("examples/*/config.yaml")], ids=lambda path: path.parent.name
)
def test_the_examples_configs_are_valid(path):
    assert load_config(path).modalities
