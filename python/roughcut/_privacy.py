"""Finding the rules that give away a sensitive value, and releases in which none holds."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Literal

from roughcut import _core
from roughcut._call import Call
from roughcut._options import documented
from roughcut._policy import takes_policy_file
from roughcut._release import AppliedRelease, Audit, Plan, Release
from roughcut._table import load, load_with_taxonomies
from roughcut._types import (
    Data,
    FilePath,
    Loss,
    Names,
    Pairs,
    Progress,
    Secrets,
    Share,
    Target,
    Taxonomies,
    Taxonomy,
)


@takes_policy_file
@documented(
    "audit",
    source="What the data is a release of: also check that it is truthful, and give its loss",
)
def audit(
    data: Data,
    target: Target | None = None,
    *,
    max_confidence: Share | None = None,
    policy: FilePath | None = None,
    k: int = 5,
    min_support: Share = 1,
    max_length: int | None = None,
    person: str | None = None,
    keep: Names | None = None,
    unrelated: Names | None = None,
    secret: Secrets | None = None,
    known: Names | None = None,
    finest: Pairs | None = None,
    blank_target: Literal["unknown", "no"] = "unknown",
    weight_is: Literal["count", "sampling"] | None = None,
    source: Data | None = None,
    top: int = 10,
    baskets: bool = False,
    baskets_by: Names | None = None,
    weight: str | None = None,
    ignore: Names | None = None,
    nominal: Names | None = None,
    role: Mapping[str, str] | None = None,
    missing: Names | None = None,
    decimal: Literal["point", "comma"] | None = None,
    date_order: Literal["auto", "dmy", "mdy", "ymd"] = "auto",
    first_year: int | None = None,
    taxonomy: Taxonomy | None = None,
    taxonomies: Taxonomies | None = None,
    encoding: str | None = None,
    threads: int | None = None,
    time_limit: float | None = None,
    max_memory: int | str | None = None,
    progress: Progress = None,
) -> Audit:
    """Decide whether the data gives away the target, and list the worst leaks.

    Data that is not safe is a result, not an error: look at `safe`.
    """
    with Call(locals()) as call:
        table = load_with_taxonomies(data, call)
        options, files = call.settings("audit"), table._origin.files
        if source is None:
            verdict = _core.audit(table._data, options, call.job)
        else:
            original = load(source, call, "the source")
            verdict = _core.audit_release(table._data, original._data, options, call.job)
            files += original._origin.files
        return Audit(verdict, call.notices, files, table._origin.read_from)


@takes_policy_file
@documented("hide")
def hide(
    data: Data,
    target: Target | None = None,
    *,
    max_confidence: Share | None = None,
    policy: FilePath | None = None,
    k: int = 5,
    min_support: Share = 1,
    max_length: int | None = None,
    person: str | None = None,
    keep: Names | None = None,
    unrelated: Names | None = None,
    secret: Secrets | None = None,
    known: Names | None = None,
    finest: Pairs | None = None,
    blank_target: Literal["unknown", "no"] = "unknown",
    weight_is: Literal["count", "sampling"] | None = None,
    top: int = 10,
    global_: bool = False,
    suppress: Share | None = None,
    leave_room: bool = False,
    loss: Loss = "spread",
    numbers: Literal["ranges", "means"] = "ranges",
    importance: Pairs | None = None,
    effort: float = 1,
    keep_order: bool = False,
    tradeoff: bool = False,
    baskets: bool = False,
    baskets_by: Names | None = None,
    weight: str | None = None,
    ignore: Names | None = None,
    nominal: Names | None = None,
    role: Mapping[str, str] | None = None,
    missing: Names | None = None,
    decimal: Literal["point", "comma"] | None = None,
    date_order: Literal["auto", "dmy", "mdy", "ymd"] = "auto",
    first_year: int | None = None,
    taxonomy: Taxonomy | None = None,
    taxonomies: Taxonomies | None = None,
    encoding: str | None = None,
    threads: int | None = None,
    time_limit: float | None = None,
    max_memory: int | str | None = None,
    progress: Progress = None,
) -> Release:
    """Generalize the data, with the least loss, until it no longer gives away the target.

    The rows are in the result's `data`, in an order that tells nothing, with a fresh index.
    Raises UnsafeError if no release can meet the policy.
    """
    with Call(locals()) as call:
        table = load_with_taxonomies(data, call)
        made = _core.hide(table._data, call.settings("hide"), call.job)
        if made.stopped_early:
            call.own_notices.append(
                "stopped at the time limit: the release is safe, but another may lose less; "
                "raise --time-limit"
            )
        return Release(made, call.notices, table)


@documented("apply", plan="A Plan, or the path of a saved one")
def apply(
    plan: Plan | FilePath,
    data: Data,
    *,
    keep_order: bool = False,
    suppress: Share | None = None,
    missing: Names | None = None,
    decimal: Literal["point", "comma"] | None = None,
    date_order: Literal["auto", "dmy", "mdy", "ymd"] = "auto",
    first_year: int | None = None,
    encoding: str | None = None,
    threads: int | None = None,
    time_limit: float | None = None,
    max_memory: int | str | None = None,
    progress: Progress = None,
) -> AppliedRelease:
    """Release new rows by a saved rule set. Raises UnsafeError if the result is not safe."""
    with Call(locals()) as call:
        opened = Plan._opened(plan)
        engine = opened._value
        call.arguments["baskets"] = engine.basket_lines
        table = load(data, call)
        made = engine.apply(table._data, call.settings("apply"), call.job)
        return AppliedRelease(made, call.notices, table, opened)
