"""The rules of docs/architecture.md that `lint-imports` has no contract for."""

import ast
import re
from collections import Counter
from graphlib import TopologicalSorter
from pathlib import Path

import grimp

SOURCE = Path(__file__).parents[2] / "src/serialist"
FILES = [path for path in SOURCE.rglob("*") if path.suffix in (".py", ".html", ".xml", ".js", ".css")]


def test_there_is_no_import_circle():
    graph = grimp.build_graph("serialist", cache_dir=None)
    imports = {module: graph.find_modules_directly_imported_by(module) for module in graph.modules}
    assert len(list(TopologicalSorter(imports).static_order())) == len(imports)


def test_no_folder_but_the_commands_has_more_than_25_files():
    sizes = Counter(path.parent.relative_to(SOURCE).as_posix() for path in FILES)
    assert {folder for folder, size in sizes.items() if size > 25} <= {"cli"}


def test_each_import_inside_a_function_says_why():
    unexplained = []
    for path in FILES:
        text = path.read_text(encoding="utf-8")
        if path.suffix == ".py" and re.search(r"^ +(from \S+ )?import ", text, re.MULTILINE):
            lines = text.splitlines()
            unexplained += [f"{path}:{at}" for at in inner_imports(text) if not is_explained(lines[:at])]
    assert unexplained == []


def inner_imports(text):
    functions = [node for node in ast.walk(ast.parse(text)) if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef)]
    nodes = (node for function in functions for node in ast.walk(function))
    return {node.lineno for node in nodes if isinstance(node, ast.Import | ast.ImportFrom)}


def is_explained(lines):
    """The reason is on the last line, or on an earlier one of the same run of imports."""
    for line in reversed(lines):
        if re.search("# (Heavy|Optional): ", line):
            return True
        if not re.match(r"\s*(from |import |#|$)", line):
            break
    return False
