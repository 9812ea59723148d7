"""A digest of the code that a job runs. Snakemake reruns the job when it changes."""

import ast
import re
import sys
import sysconfig
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from importlib.machinery import ModuleSpec, PathFinder
from importlib.metadata import distribution, packages_distributions, version
from importlib.util import find_spec, resolve_name
from pathlib import Path

import viewalign
from viewalign.core.digests import digest
from viewalign.core.files import file_digest
from viewalign.orchestration.paths import PACKAGE

NUMERICAL_LIBRARIES = ("numpy", "scipy", "scikit-learn")
OWN = "viewalign"
IMPORT_STATEMENT = re.compile(
    rb"^ *(from [\w.]+ import (?:\([^)]*\)|.+)|import [\w.]+(?: as \w+)?(?= *$| *#))", re.MULTILINE
)


@dataclass(frozen=True)
class Code:
    """The `digest` of all that a job runs, and that of each source file in it, by path."""

    digest: str
    files: dict[str, str]


def code_of(script: Path, classes: Iterable[type] = ()) -> Code:
    """Covers a `script`, the modules of the `classes` that it is given, and all that those import.

    This package and the user's own modules count by their text. Of this package's libraries, the numerical ones count
    by their versions; a library that the user's code brings counts by its installed files.
    """
    modules = {base.__module__ for each in classes for base in each.__mro__ if _is_followed(each, base)}
    return _code_of(script, frozenset(modules))


def _is_followed(given: type, base: type) -> bool:
    """scikit-learn's base classes of this package's own estimators are covered by its version."""
    return _top(base.__module__) == OWN or _top(given.__module__) != OWN


@cache
def _code_of(script: Path, modules: frozenset[str]) -> Code:
    files, libraries = {script}, set()
    waiting = set(modules) | {name for name in _imports(script, "") if _top(name) == OWN}
    seen: set[str] = set()
    while waiting:
        name = waiting.pop()
        seen.add(name)
        spec = _find(name)
        if spec is None:
            continue
        if _top(name) != OWN and _is_installed(spec):
            libraries.add(_top(name))
        elif spec.origin and spec.has_location:
            file = Path(spec.origin)
            files |= {file, *(file.parent / "templates").glob("*.html")}
            imported = _imports(file, spec.parent or "") | {name.rpartition(".")[0]}
            waiting |= {other for other in imported - seen if other and (_top(other) == OWN or _top(name) != OWN)}
    texts = {str(file): _source_digest(file) for file in files}
    installed = [_library(name) for name in sorted(libraries)]
    return Code(digest(sorted(texts.values()), installed, _numerical_versions()), texts)


@cache
def _source_digest(file: Path) -> str:
    return file_digest(file)


def _top(module: str) -> str:
    return module.partition(".")[0]


@cache
def _find(module: str) -> ModuleSpec | None:
    """Without importing it or its packages. None for the standard library, and for a name that is no module."""
    package = module.rpartition(".")[0]
    if not package:
        return None if module in sys.stdlib_module_names or module == "__main__" else find_spec(module)
    parent = _find(package)
    if parent is None or parent.submodule_search_locations is None:
        return None
    # By its last name alone, since a folder with no __init__.py is otherwise looked up among the imported ones.
    found = PathFinder.find_spec(module.rpartition(".")[2], list(parent.submodule_search_locations))
    if found:
        found.name = module
    return found


def _is_installed(spec: ModuleSpec) -> bool:
    place = Path(spec.origin or next(iter(spec.submodule_search_locations or []), ""))
    folders = {sysconfig.get_path("purelib"), *(entry for entry in sys.path if entry.endswith("-packages"))}
    return any(place.is_relative_to(folder) for folder in folders) and _top(spec.name) in _distributions()


@cache
def _distributions() -> dict[str, list[str]]:
    return dict(packages_distributions())


@cache
def _library(package: str) -> list[str]:
    """Its version, and the digests that its installer recorded, which change also when it is built anew."""
    found = []
    for installed in map(distribution, sorted(set(_distributions()[package]))):
        sources = [file for file in installed.files or [] if file.suffix == ".py" and file.hash]
        found += [installed.version, *sorted(file.hash.value for file in sources if file.hash)]
    return found


@cache
def _numerical_versions() -> list[str]:
    return [version(name) for name in NUMERICAL_LIBRARIES]


@cache
def _imports(file: Path, package: str) -> frozenset[str]:
    """Every name that may be a module which `file`, a module of `package`, imports anywhere."""
    if file.suffix != ".py":
        return frozenset()
    names: set[str] = set()
    for node in _executed(ast.parse(_relevant_source(file))):
        if isinstance(node, ast.Import):
            names |= {alias.name for alias in node.names} | {_top(alias.name) + ".*" for alias in node.names}
        elif isinstance(node, ast.ImportFrom) and (package or not node.level):
            module = resolve_name("." * node.level + (node.module or ""), package)
            names |= {module, *(f"{module}.{alias.name}" for alias in node.names)}
        elif isinstance(node, ast.Call) and ast.unparse(node.func).endswith(("import_module", "__import__")):
            names |= _imported_by_call(node, file, package)
    for public, home in viewalign.HOMES.items():  # these are imported on first use
        if f"{OWN}.{public}" in names or f"{OWN}.*" in names:
            names.add(f"{OWN}.{home}")
    return frozenset(names)


def _relevant_source(file: Path) -> bytes:
    """Parsing all of this package would take longer than a rerun's other work, and its imports are plain statements."""
    source = file.read_bytes()
    if not file.is_relative_to(PACKAGE) or b"TYPE_CHECKING" in source or b"import_module" in source:
        return source
    return b"\n".join(IMPORT_STATEMENT.findall(source))


def _executed(node: ast.AST) -> Iterator[ast.AST]:
    """As `ast.walk`, less what only a type checker reads."""
    yield node
    only_for_types = isinstance(node, ast.If) and ast.unparse(node.test).removeprefix("typing.") == "TYPE_CHECKING"
    for child in node.orelse if isinstance(node, ast.If) and only_for_types else ast.iter_child_nodes(node):
        yield from _executed(child)


def _imported_by_call(call: ast.Call, file: Path, package: str) -> set[str]:
    name = call.args[0] if call.args else None
    if isinstance(name, ast.Constant) and isinstance(name.value, str) and (package or name.value[:1] != "."):
        return {resolve_name(name.value, package)}
    if _top(package) == OWN:  # the public names, which `_imports` follows from where they are used
        return set()
    # The name is worked out as it runs, so it could be any module beside this one.
    return {f"{package}.{sibling.stem}".removeprefix(".") for sibling in file.parent.glob("*.py")}
