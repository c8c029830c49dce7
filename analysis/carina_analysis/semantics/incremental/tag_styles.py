"""Which style of tag keys is the exception in a configuration."""

from collections import Counter

from carina_analysis.semantics.incremental.directory import Directory


def rarer_tag_style(root: Directory) -> str | None:
    """The style that the fewer keys have, over a directory and the modules that it imports; None if all agree."""
    counts = Counter(root.index.tag_styles)
    for module in root.modules():
        root.follow(module)
        counts += module.index.tag_styles
    if not (counts["snake_case"] and counts["PascalCase"]):
        return None
    return "PascalCase" if counts["PascalCase"] < counts["snake_case"] else "snake_case"
