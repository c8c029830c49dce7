"""The page of each diagnostic code, read from the diagnostics reference."""

import re
from pathlib import Path
from typing import NamedTuple

_SECTION = re.compile(r"^### (\S+)\n(.*?)(?=^##|\Z)", re.MULTILINE | re.DOTALL)


class Page(NamedTuple):
    """The section of the reference that explains one diagnostic code."""

    markdown: str

    @property
    def lead(self) -> str:
        """The first paragraph, as one line."""
        return " ".join(self.markdown.partition("\n\n")[0].split())

    @property
    def gist(self) -> str:
        """The first sentence."""
        return self.lead.partition(". ")[0].rstrip(".:") + "."


def pages() -> dict[str, Page]:
    return {code: Page(text.strip()) for code, text in _SECTION.findall(reference())}


def reference() -> str:
    """The text of the diagnostics reference.

    A wheel has the file beside this module, and an editable install finds it in the checkout.
    """
    here = Path(__file__).resolve()
    packaged = here.with_name("diagnostics.md")
    return (packaged if packaged.is_file() else here.parents[3] / "docs" / packaged.name).read_text(encoding="utf-8")
