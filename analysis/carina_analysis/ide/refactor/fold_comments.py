"""Where the comments of folded statements go. The ignore comments of one never cover the code of another."""

from collections.abc import Iterable, Sequence

from carina_analysis.ide.refactor.expressions import Placed
from carina_analysis.ide.refactor.lines import end_with_comments, start_with_comments
from carina_analysis.semantics.api import Unit
from carina_analysis.syntax.chunk import Comment
from carina_analysis.syntax.ignore_comments import IgnoreComments


def of_value(value: Placed) -> list[Comment]:
    """The comments that go into the map with a value: those that ignore something in it, and the one beside it."""
    ignores = IgnoreComments(value.unit.chunk)
    covering = [each for each in ignores.covering(value.node.start) if not _is_within(each, value)]
    beside = prose_beside(value)
    return [*covering, beside] if beside else covering


def prose_beside(value: Placed) -> Comment | None:
    """The comment beside a value, unless that is an ignore comment."""
    chunk = value.unit.chunk
    beside = chunk.comment_beside(value.node.end)
    return beside if beside and beside not in IgnoreComments(chunk).codes else None


def left_over(unit: Unit, values: Sequence[Placed], is_first: bool) -> list[str]:
    """The prose of a statement that neither its values nor the loop's body keep. The body is that of the first."""
    start, end = start_with_comments(unit), end_with_comments(unit)
    if is_first:
        start, end = unit.node.start, unit.subject.start
    taken = {comment for value in values for comment in of_value(value)}
    comments = [
        each
        for each in unit.chunk.comments
        if start <= each.start < end and each not in taken and not any(_is_within(each, value) for value in values)
    ]
    return list(filter(None, map(IgnoreComments(unit.chunk).prose, comments)))


def unshared(subjects: Sequence[Placed], columns: Iterable[Sequence[Placed]]) -> list[Comment]:
    """The first's ignore comments that the others lack. A column has the nodes that become one in the loop's body."""
    ignores = [IgnoreComments(each.unit.chunk) for each in subjects]
    verdicts: dict[Comment, bool] = {}
    for column in columns:
        ignored = [own.codes_at(each.node.start) for own, each in zip(ignores, column, strict=True)]
        for comment in ignores[0].covering(column[0].node.start):
            is_shared = all(ignores[0].codes[comment] <= codes for codes in ignored)
            verdicts[comment] = verdicts.get(comment, True) and is_shared
    return [each for each in ignores[0].codes if _is_within(each, subjects[0]) and not verdicts.get(each)]


def _is_within(comment: Comment, placed: Placed) -> bool:
    return placed.node.start <= comment.start < placed.node.end
