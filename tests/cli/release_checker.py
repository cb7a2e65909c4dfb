"""Judge a released file by the definitions alone. Nothing here comes from the program."""

import itertools
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from fractions import Fraction


@dataclass
class Promise:
    parents: dict  # For each known column, each label's parent.
    targets: list  # Sets of (column, value); the bound holds for each set.
    bound: Fraction
    k: int
    min_support: int = 1
    max_length: int | None = None
    weight: str | None = None
    person: str | None = None
    identifiers: list = field(default_factory=list)

    def line(self, column, label):
        """The label and those above it."""
        labels = [label]
        while labels[-1] != "*":
            labels.append(self.parents[column].get(labels[-1], "*"))
        return labels

    def weigh(self, row):
        return int(row[self.weight]) if self.weight else 1


def objections(source, release, promise):
    """Rows are dicts. A column `row` that is released as it is leads back to the source."""
    origin = {row["row"]: row for row in source}
    found = set(lies(origin, release, promise))
    if "lost rows" not in found:
        found |= set(breaches(origin, release, promise))
    return found


def lies(origin, release, promise):
    released = Counter()
    for row in release:
        released[row["row"]] += promise.weigh(row)
    if released != {key: promise.weigh(row) for key, row in origin.items()}:
        yield "lost rows"
        return
    for row in release:
        if promise.person in row:
            yield "person released"
        for column, label in row.items():
            value = origin[row["row"]][column]
            if column in promise.parents:
                if label not in promise.line(column, value):
                    yield "false cell"
            elif column != promise.weight and label != value:
                yield "false cell"
    for column in promise.identifiers:
        values = {row[column] for row in origin.values()}
        for label in {row[column] for row in release} - {"*"}:
            if sum(label in promise.line(column, value) for value in values) < promise.k:
                yield "identifier"


def breaches(origin, release, promise):
    # Each label, taken exactly or with all under it, in every combination of columns.
    matches = defaultdict(list)
    for row in release:
        choices = [
            [None, (row[column], "exactly"), *promise.line(column, row[column])[:-1]]
            for column in promise.parents
        ]
        for conditions in itertools.product(*choices):
            length = sum(condition is not None for condition in conditions)
            if promise.max_length is None or length <= promise.max_length:
                matches[conditions].append(row)

    def has(row, target):
        return any(row[column] == value for column, value in target)

    def judge(covered, counts, whom):
        if covered < promise.k:
            yield f"too few {whom}"
        if any(n >= promise.min_support and n > promise.bound * covered for n in counts):
            yield f"too confident of {whom}"

    carriers = [
        {row.get(promise.person) for row in origin.values() if has(row, target)}
        for target in promise.targets
    ]
    for rows in matches.values():
        counts = [sum(promise.weigh(r) for r in rows if has(r, t)) for t in promise.targets]
        yield from judge(sum(map(promise.weigh, rows)), counts, "rows")
        if promise.person:
            people = {origin[row["row"]][promise.person] for row in rows}
            yield from judge(len(people), [len(people & some) for some in carriers], "people")
