"""The order of execution as a Mermaid flowchart. A replacement shows as its two halves."""

import re

from carina_analysis.plan.effects.order import predecessors
from carina_analysis.plan.formats.text import notice_text, printable, sign_of, totals
from carina_analysis.plan.model import Plan, replacement_of

_COLOURS = {"add": "#1a7f37", "change": "#9a6700", "replace": "#8250df", "destroy": "#cf222e", "other": "#0969da"}


def as_mermaid(plan: Plan) -> str:
    """The source of a flowchart with a box for each effect and each error."""
    lines = []
    for index, effect in enumerate(plan.effects):
        action, tone = effect.kind, sign_of(effect)[1]
        if replacement_of(effect):
            action, tone = f"{effect.kind} (replace)", "replace"
        label = _label(f"{action} {effect.subject.name}", effect.subject.type)
        lines.append(f"e{index}[{label}]:::{tone}")
    for index, earlier in enumerate(predecessors(plan.effects)):
        lines += [f"e{other} --> e{index}" for other in earlier]
    if not plan.effects:
        lines.append(f"nothing[{_label(totals(plan)[0])}]")
    lines += [f"p{n}[{_label('error' + notice_text(error))}]:::destroy" for n, error in enumerate(plan.errors)]
    lines += [f"classDef {tone} stroke:{colour},stroke-width:2px" for tone, colour in _COLOURS.items()]
    return "flowchart TD\n" + "".join(f"  {line}\n" for line in lines)


def _label(*lines: str) -> str:
    """All but the plainest characters are entities, so that no name is read as Mermaid, Markdown or HTML."""
    escaped = (re.sub(r"[^\w .,()]", lambda found: f"#{ord(found[0])};", printable(line)) for line in lines)
    return '"' + "<br>".join(escaped) + '"'
