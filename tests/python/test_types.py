"""The hand-written types of the compiled module are its own."""

import ast
from pathlib import Path

from roughcut import _core


def public(names):
    return {name for name in names if not name.startswith("_")}


def names_in(node):
    defined = (ast.FunctionDef, ast.ClassDef)
    return public(child.name for child in node.body if isinstance(child, defined))


def test_the_stub_names_what_the_module_has():
    stub = ast.parse(Path(_core.__file__).with_name("_core.pyi").read_text())
    assert names_in(stub) == public(vars(_core)) - {"declared"}
    for node in stub.body:
        if isinstance(node, ast.ClassDef) and not node.bases:
            assert names_in(node) == public(vars(getattr(_core, node.name))), node.name
