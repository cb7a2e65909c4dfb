"""Finding the rules that give away a sensitive value."""

from __future__ import annotations

import operator
from collections.abc import Callable
from typing import Any

from pyspark.sql import DataFrame

import roughcut
from roughcut import _core
from roughcut._options import Settings
from roughcut._policy import with_policy_file
from roughcut._release import Audit
from roughcut._types import Target
from roughcut.spark._call import SOURCE, SparkCall, check_count, task_job
from roughcut.spark._source import MAX_COLLECTED, Source, buckets_for, header_of
from roughcut.spark._spread import PerTask

REFUSED = {"source": "collect both tables, or samples of them, and use roughcut.audit"}
MakeAuditor = Callable[[_core.Rows, _core.Hierarchies, _core.Call], _core.Auditor]


class Audited:
    """A DataFrame under a policy."""

    def __init__(
        self,
        frame: DataFrame,
        call: SparkCall,
        reading: Settings,
        make: MakeAuditor,
        job: _core.Call,
    ) -> None:
        self.source = Source(frame, call, reading)
        self.whole = whole = self.source.take_census(by_target=False)
        self._job = job
        self._auditor = make(*whole, job)
        self._remote = PerTask(lambda: make(*whole, task_job()))

    @classmethod
    def of_source(cls, frame: DataFrame, call: SparkCall) -> Audited:
        settings = call.settings("audit")
        return cls(
            frame,
            call,
            _core.reading_of_source(settings, header_of(frame)),
            lambda census, hierarchies, job: _core.Auditor(census, hierarchies, settings, job),
            call.job,
        )

    def refuse_mistakes(self) -> None:
        remote = self._remote
        self._auditor.refuse_counted_mistakes(self._job)
        self.source.regroup(
            lambda part: remote().rows_that_repeat(part),
            min(len(self.source.indexes), self.source.survey.parts),
            lambda key, rows: remote().refuse_repeated_person(key, rows),
        ).collect()
        if self.source.with_ignored is not None:
            self.source.with_ignored.deal(
                lambda part: remote().rows_that_repeat_ignored(part)
            ).gather(
                self.source.survey.parts,
                lambda key, all: remote().refuse_ignored_person(key, _core.Rows.joined(all)),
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

    def by_groups(self, *, for_report: bool = False) -> tuple[_core.Audit, bool]:
        """The audit, and whether the groups decide it. It brings each person's rows together."""
        self.source.bring_people_together()
        remote, buckets = self._remote, buckets_for(self.source.survey.rows)
        findings = self.source.regroup(
            lambda part: remote().group_counts(part, buckets),
            buckets,
            lambda _, counts: remote().judge_groups(counts),
        ).collect()
        links = self._links() if self._auditor.needs_links(findings) else _core.Links()
        return self._auditor.audit_by_groups(findings, links, for_report, self._job)

    def refuse_two_spellings(self) -> None:
        self._auditor.refuse_two_spellings()

    def _links(self) -> _core.Links:
        remote = self._remote
        links: _core.Links | None = self.source.parts.fold(
            lambda part: remote().links_in(part), operator.add, few=False
        )
        if not links:
            return _core.Links()
        return links.counted(self.source.count(lambda part: remote().count_links(links, part)))


def audit(
    data: DataFrame,
    target: Target | None = None,
    *,
    max_collected: int = MAX_COLLECTED,
    **options: Any,
) -> Audit:
    """Decide whether the data gives away the target, as `roughcut.audit` does.

    With more than `max_collected` distinct rows, it audits by a group-by, and lists whole groups as
    leaks. Then it raises LimitError if no group breaks the policy but a union of groups might.
    """
    check_count("max_collected", max_collected, 0)
    given = with_policy_file(roughcut.audit, {"data": data, "target": target, **options})
    with SparkCall(roughcut.audit, given, REFUSED) as call:
        audited = Audited.of_source(data, call)
        audited.refuse_mistakes()
        if (verdict := audited.in_full(max_collected)) is None:
            verdict, decided = audited.by_groups()
            if not decided:
                raise _core.LimitError(
                    f"a group-by cannot show {SOURCE} to be safe or not: under min_support or "
                    "max_length, that takes a search of the "
                    "distinct rows; raise max_collected, or audit without those options"
                )
            if verdict.safe and call.arguments["weight_is"] == "sampling":
                raise _core.LimitError(
                    f"the groups of {SOURCE} are safe, but a group-by cannot show that its "
                    "sampling weights do not tell their rows apart; raise max_collected"
                )
            if verdict.safe:
                audited.refuse_two_spellings()
            else:
                call.own_notices.append(
                    f"with more than {max_collected:,} distinct rows (max_collected), the leaks "
                    "are listed as whole groups, and fewer conditions may give away as much"
                )
        return Audit(verdict, call.notices, audited.source.inputs)
