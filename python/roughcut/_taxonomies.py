"""Taxonomies as Python users hold them, to the lines that a taxonomy file would have."""

from __future__ import annotations

import os
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import pyarrow as pa

from roughcut import _core
from roughcut._call import Call
from roughcut._frames import to_stream
from roughcut._options import as_path, is_collection, text

PATH = (str, os.PathLike)


def _edges(tree: Mapping[Any, Any]) -> Iterator[tuple[str, str]]:
    """(value, parent), from {value: parent}, {parent: [values]} or {parent: {a smaller tree}}."""
    for key, entry in tree.items():
        if not is_collection(entry):
            yield text(key), text(entry)
            continue
        yield from ((text(child), text(key)) for child in entry)
        if isinstance(entry, Mapping):
            yield from _edges({child: under for child, under in entry.items() if under is not None})


def _tree_lines(tree: Mapping[Any, Any], source: str) -> list[list[str]]:
    parents: dict[str, str] = {}
    for child, parent in _edges(tree):
        if child != parent and parents.setdefault(child, parent) != parent:
            raise _core.InputError(
                f"{source} puts '{child}' under both '{parents[child]}' and '{parent}'; keep one"
            )
    lines = [[child, parent] for child, parent in _edges(tree)]
    for line in lines:
        # A line ends where it meets itself, and the engine then names the cycle.
        while line[-1] and line[-1] in parents and line[-1] not in line[:-1]:
            line.append(parents[line[-1]])
    return lines


def _lines(taxonomy: Any, source: str) -> list[list[str]]:
    if isinstance(taxonomy, Mapping):
        rows: Any = _tree_lines(taxonomy, source)
    elif hasattr(taxonomy, "__arrow_c_stream__"):
        columns = pa.table(to_stream(taxonomy)).columns
        rows = zip(*(column.to_pylist() for column in columns), strict=True)
    else:
        rows = taxonomy
    lines = []
    for row in rows:
        if not is_collection(row):
            raise _core.InputError(f"each line of {source} must be a list: [value, parent, ...]")
        labels = [text(label) for label in row]
        lines.append(labels[:1] + [label for label in labels[1:] if label])
    return lines


def _is_path(value: object) -> bool:
    return isinstance(value, PATH)


def add_taxonomies(data: _core.Dataset, call: Call) -> list[Path]:
    """Give the data the call's `taxonomy` and `taxonomies`. Returns the files that were read."""
    given, folder = call.arguments.get("taxonomy"), call.arguments.get("taxonomies")
    by_column = dict(folder) if isinstance(folder, Mapping) else {}
    files = [("taxonomies", str(as_path(folder)))] if isinstance(folder, PATH) else []
    if _is_path(given):
        files.append(("taxonomy", os.path.expanduser(text(given))))
    elif isinstance(given, list | tuple) and all(map(_is_path, given)):
        files += [("taxonomy", text(entry)) for entry in given]
    elif given is not None and (data.basket_lines or call.arguments.get("baskets_by")):
        by_column[""] = given
    elif isinstance(given, Mapping):
        by_column |= given
    elif given is not None:
        raise _core.InputError("say which column the taxonomy is for: taxonomy={column: ...}")
    if folder is not None and not (_is_path(folder) or isinstance(folder, Mapping)):
        raise _core.InputError("taxonomies takes a folder, or {column: taxonomy}")

    files += [("taxonomy", f"{c}={as_path(one)}") for c, one in by_column.items() if _is_path(one)]
    read = _core.read_taxonomies(data, files, call.arguments.get("encoding") or "")
    for column, taxonomy in by_column.items():
        if not _is_path(taxonomy):
            source = f"the taxonomy of {column}" if column != "" else "the taxonomy"
            _core.add_taxonomy(data, text(column), source, _lines(taxonomy, source))
    return read
