"""What the formats share: a line of text, and the words for a value and a cause."""

from json import dumps
from typing import Literal, NamedTuple, TypeAlias

from carina_analysis.plan.model import Cause, PlanValue

Tone: TypeAlias = Literal["plain", "faint", "heading", "add", "change", "replace", "destroy", "other", "error"]

INDENT = "  "


class Line(NamedTuple):
    """One line of a plan's text, with the tone that a terminal or Markdown colours it in."""

    text: str
    tone: Tone = "plain"
    margin: str = ""
    """Indentation and the branches of the tree."""

    def under(self, margin: str) -> "Line":
        return Line(self.text, self.tone, margin + self.margin)


def cause_text(cause: Cause) -> str:
    return f"`{cause.attribute}` refers to `{cause.name}`, which is {cause.reason}"


def inline(value: PlanValue) -> str:
    if isinstance(value, list):
        return f"[{', '.join(map(inline, value))}]"
    if is_map(value):
        return "{" + ", ".join(f"{key_text(name)}: {inline(part)}" for name, part in value.items()) + "}"
    if isinstance(value, dict):
        return "(secret)" if "$secret" in value else str(value.get("$enum", value.get("$unknown")))
    if isinstance(value, str) and value.isprintable() and '"' not in value and "\\" not in value:
        return f'"{value}"'
    return "(none)" if value is None else dumps(value, ensure_ascii=False)


def is_map(value: PlanValue) -> bool:
    return isinstance(value, dict) and not ("$enum" in value or "$unknown" in value or "$secret" in value)


def key_text(name: str) -> str:
    return name[1:] if name.startswith("$$") else name
