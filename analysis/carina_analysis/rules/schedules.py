"""The schedule expressions of EventBridge: `cron(…)`, `rate(…)` and `at(…)`.

https://docs.aws.amazon.com/scheduler/latest/UserGuide/schedule-types.html
https://docs.aws.amazon.com/eventbridge/latest/userguide/eb-scheduled-rule-pattern.html
"""

import re
from collections.abc import Iterator
from datetime import datetime
from typing import NamedTuple

from carina_analysis.rules.violation import Violation
from carina_analysis.typesystem import types as t
from carina_analysis.typesystem import values as v
from carina_analysis.typesystem.codes import Code
from carina_analysis.typesystem.input_rules import part_at

_ATTRIBUTE = "schedule_expression"
_RULE = "awscc.events.Rule"
_FORMS = {_RULE: ("cron", "rate"), "awscc.scheduler.Schedule": ("cron", "rate", "at")}


class _CronField(NamedTuple):
    """One of the six fields of a cron expression, with the numbers and the names that it takes."""

    name: str
    low: int
    high: int
    words: str = ""

    def takes(self, token: str) -> bool:
        if token.isdecimal():
            return len(token) < 10 and self.low <= int(token) <= self.high
        return token.upper().startswith(tuple(self.words.split()))


_CRON_FIELDS = (
    _CronField("minutes", 0, 59),
    _CronField("hours", 0, 23),
    _CronField("day of month", 1, 31, "? L W"),
    _CronField("month", 1, 12, "JAN FEB MAR APR MAY JUN JUL AUG SEP OCT NOV DEC"),
    _CronField("day of week", 1, 7, "? L SUN MON TUE WED THU FRI SAT"),
    _CronField("year", 1970, 2199),
)


def invalid_schedules(schema: t.ResourceType, body: v.Value) -> Iterator[Violation]:
    """The violation of a schedule expression that AWS cannot read."""
    if schema.name not in _FORMS:
        return
    value = part_at(body, _ATTRIBUTE)
    if value and isinstance(value.data, v.Text) and value.data.text:
        problem = _problem(value.data.text.strip(), schema.name)
        if problem:
            yield Violation(Code.REFUSED_VALUE, f"AWS will refuse this: {problem}", (_ATTRIBUTE,))


def _problem(expression: str, type_name: str) -> str | None:
    form, _, inside = expression.removesuffix(")").partition("(")
    form = form.rstrip()
    if form not in _FORMS[type_name] or not expression.endswith(")"):
        return "a schedule is written " + " or ".join(f"`{one}(…)`" for one in _FORMS[type_name])
    if form == "cron":
        return _cron_problem(inside.split())
    if form == "rate":
        return _rate_problem(inside, needs_agreement=type_name == _RULE)
    try:
        datetime.strptime(inside, "%Y-%m-%dT%H:%M:%S")
    except ValueError:
        return "`at(…)` takes a date and time with no zone, such as `at(2031-01-31T09:00:00)`"
    return None


def _cron_problem(written: list[str]) -> str | None:
    if len(written) != len(_CRON_FIELDS):
        names = ", ".join(field.name for field in _CRON_FIELDS)
        return f"a cron expression has six fields ({names}), as in `cron(0 12 * * ? *)`"
    if (written[2] == "?") == (written[4] == "?"):
        return "exactly one of the day of month and the day of week must be `?`, as in `cron(0 12 * * ? *)`"
    for field, text in zip(_CRON_FIELDS, written, strict=True):
        without_steps = re.sub(r"[^,]*/\d+|#\d", "", text)
        if not all(map(field.takes, re.findall(r"\d+|[^\d,*-]+", without_steps))):
            return f"the {field.name} field of a cron expression runs from {field.low} to {field.high}"
    return None


def _rate_problem(inside: str, needs_agreement: bool) -> str | None:
    rate = re.fullmatch(r"\s*0*([1-9][0-9]*)\s*(?:minute|hour|day)(s?)\s*", inside, re.IGNORECASE)
    if rate is None:
        return "a rate is a whole number above 0 of minutes, hours or days, as in `rate(5 minutes)`"
    if needs_agreement and (rate[1] == "1") == bool(rate[2]):
        return "the unit of a rate is singular for 1 and plural otherwise, as in `rate(1 hour)` and `rate(2 hours)`"
    return None
