"""Finding the rules that give away a sensitive value."""

from __future__ import annotations

from typing import Any

from pyspark.sql import DataFrame

import roughcut
from roughcut import _core
from roughcut._options import Settings
from roughcut._release import Audit
from roughcut._types import Target
from roughcut.spark._call import SOURCE, SparkCall, check_count, task_job
from roughcut.spark._source import MAX_COLLECTED, Source, buckets_for
from roughcut.spark._spread import PerTask


class Audited:
    """A DataFrame under a policy."""

    def __init__(
        self, frame: DataFrame, call: SparkCall, settings: Settings, job: _core.Call
    ) -> None:
        self.source = Source(frame, call, settings)
        self.whole = whole = self.source.take_census(by_target=False)
        self._job = job
        self._auditor = _core.Auditor(*whole, settings, job)
        self._remote = PerTask(lambda: _core.Auditor(*whole, settings, task_job()))

    def refuse_mistakes(self) -> None:
        remote = self._remote
        self._auditor.refuse_counted_mistakes(self._job)
        self.source.regroup(
            lambda part: remote().rows_that_repeat(part),
            min(len(self.source.indexes), self.source.survey.parts),
            lambda key, rows: remote().refuse_repeated_person(key, rows),
        ).collect()
        if self.source.person:
            buckets = buckets_for(self.source.survey.rows)
            self.source.regroup(
                lambda part: remote().people_by_likeness(part, buckets),
                buckets,
                lambda _, people: remote().refuse_person_spelled_twice(people),
            ).collect()

    def in_full(self, max_collected: int) -> _core.Audit | None:
        """The audit of one machine, if the distinct rows are few."""
        rows = self.source.few_distinct(lambda part: part.distinct(), max_collected)
        return None if rows is None else self._auditor.audit(rows, self._job)

    def by_groups(self) -> tuple[_core.Audit, bool]:
        """The audit, and whether the groups decide it."""
        return self._auditor.audit_by_groups(self.findings(), self._job)

    def findings(self) -> list[_core.GroupFindings]:
        """The group-by. It brings each person's rows together."""
        self.source.bring_people_together()
        remote, buckets = self._remote, buckets_for(self.source.survey.rows)
        return self.source.regroup(
            lambda part: remote().group_counts(part, buckets),
            buckets,
            lambda _, counts: remote().judge_groups(counts),
        ).collect()


def audit(
    data: DataFrame, target: Target, *, max_collected: int = MAX_COLLECTED, **options: Any
) -> Audit:
    """Decide whether the data gives away the target, as `roughcut.audit` does.

    With more than `max_collected` distinct rows, it audits by a group-by, and lists whole groups as
    leaks. Then it raises LimitError if no group breaks the policy but a union of groups might.
    """
    check_count("max_collected", max_collected, 0)
    with SparkCall(roughcut.audit, {"data": data, "target": target, **options}) as call:
        audited = Audited(data, call, call.settings("audit"), call.job)
        audited.refuse_mistakes()
        if (verdict := audited.in_full(max_collected)) is None:
            verdict, decided = audited.by_groups()
            if not decided:
                raise _core.LimitError(
                    f"a group-by cannot show {SOURCE} to be safe or not: under min_support or "
                    "max_length, or with people in several groups, that takes a search of the "
                    "distinct rows; raise max_collected, or audit without those options"
                )
            if not verdict.safe:
                call.own_notices.append(
                    f"with more than {max_collected:,} distinct rows (max_collected), the leaks "
                    "are listed as whole groups, and fewer conditions may give away as much"
                )
        return Audit(verdict, call.notices, audited.source.inputs)
