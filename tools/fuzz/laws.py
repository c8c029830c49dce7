"""What must hold for any bytes. Each law raises when it does not."""

import random
import tempfile
from collections.abc import Callable
from pathlib import Path

from msgspec.structs import replace

from carina_analysis.providers.schemas import Schemas
from carina_analysis.state.model import Unreadable
from carina_analysis.state.reader import decode_state
from carina_analysis.syntax import tree
from carina_analysis.syntax.document import Document
from carina_analysis.syntax.formatter import FormatError, format_text
from carina_analysis.syntax.tokens import tokenize
from carina_analysis.typesystem.display import show_type


def lexer(data: bytes) -> None:
    """Tokens cover the text exactly, in order."""
    text = data.decode(errors="replace")
    for wary in (False, True):
        tokens = tokenize(text, wary)
        assert [0, *(token.end for token in tokens)] == [*(token.start for token in tokens), len(text)]
        assert all(token.start <= token.end for token in tokens)


def parser(data: bytes) -> None:
    """Trees are lossless, and editing gives what parsing afresh does. The edits move pieces of the text about."""
    text = data.decode(errors="replace")
    document, generator = Document(text), random.Random(data)
    _check_lossless(document, text)
    for _ in range(2):
        start, source = generator.randint(0, len(text)), generator.randint(0, len(text))
        end = min(len(text), start + generator.choice([0, 0, 1, 3, 20]))
        inserted = text[source : source + generator.choice([0, 1, 2, 20])]
        document.edit(start, end, inserted)
        text = text[:start] + inserted + text[end:]
    _check_lossless(document, text)
    assert _snapshot(document) == _snapshot(Document(text))


def formatter(data: bytes) -> None:
    """What parses is formatted to text that parses, has the same comments, and stays as it is."""
    text = data.decode(errors="replace")
    try:
        formatted = format_text(text)
    except FormatError:
        return
    assert format_text(formatted) == formatted
    assert _comments(formatted) == _comments(text)


def state(data: bytes) -> None:
    """A state is refused with a reason, or each of its rows can be found by its address."""
    decoded = decode_state(data)
    if isinstance(decoded, Unreadable):
        assert decoded.message.encode()
    else:
        assert all(decoded.row(*row.address.key) is row and str(row.address) for row in decoded.rows)


def schema(data: bytes) -> None:
    """Each problem has a place in the file, and each type that survives can be shown."""
    with tempfile.TemporaryDirectory() as directory:
        path = Path(directory, "demo.json")
        path.write_bytes(data)
        schemas = Schemas([path], catalog=False)
    assert all(1 <= problem.line <= data.count(b"\n") + 1 and problem.message.encode() for problem in schemas.problems)
    types = [schemas.identity(name) for name in schemas.identity_names]
    if provider := schemas.provider("demo"):
        resources = [provider.resource(name, kind) for name in provider.type_names for kind in (False, True)]
        types += [field.type for resource in resources if resource for field in resource.body.fields]
    for type_ in types:
        assert type_ is not None
        show_type(type_)


LAWS: dict[str, Callable[[bytes], None]] = {law.__name__: law for law in (lexer, parser, formatter, state, schema)}


def _check_lossless(document: Document, text: str) -> None:
    assert "".join(chunk.text for chunk in document.chunks) == document.text == text
    for chunk in document.chunks:
        assert all(0 <= problem.start <= problem.end <= len(chunk.text) for problem in chunk.problems)
        assert all(problem.code != "internal-error" for problem in chunk.problems), chunk.problems
        if chunk.statement is None:
            continue
        for node in tree.walk(chunk.statement):
            inner = [edge for child in tree.children(node) for edge in (child.start, child.end)]
            edges = [0, node.start, *inner, node.end, len(chunk.text)]
            assert edges == sorted(edges)
            assert chunk.damaged or not isinstance(node, tree.Missing | tree.Junk)


def _snapshot(document: Document) -> list[object]:
    chunks = [(document.start_of(chunk), repr(replace(chunk, shift=None))) for chunk in document.chunks]
    return [chunks, [document.offset(line, 0) for line in range(document.line_count)]]


def _comments(text: str) -> list[list[str]]:
    """The words of each comment, since line ends may change. They are sorted, since `depends_on` is."""
    return sorted(chunk.text[c.start : c.end].split() for chunk in Document(text).chunks for c in chunk.comments)
