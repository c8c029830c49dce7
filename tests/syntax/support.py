"""Helpers and sample text for the syntax tests."""

from pathlib import Path

from msgspec.structs import replace

from carina_analysis.syntax import tree
from carina_analysis.syntax.document import Document

SHARED = Path(__file__).parents[3] / "shared"

SAMPLE = """\
# Header, with 日本語 and 😀
provider awscc {
  region = aws.Region.eu_west_1
}

let zones = ['a', "b"] // trailing
let size: Int = 2 * (3 + -1)
type Pair(A) = struct { left: A, right?: list(A, min = 1) } | 'none'

/* outer /* inner */
let hidden = 1
*/
let net = awscc.ec2.Vpc {
  cidr_block = '10.0.0.0/16'
  let stem = "net-${join('-', zones)}"
  tags = {
    Name = stem,
    'a b' = zones[0] ?? 'x'
  }

  directives {
    depends_on = [b, a]  # why
  }
}

let script = <<-END
  echo ${size}
let not_code = 'x
  END

let note = 'first
let second = 2
third'

fn label(app: String, stage = 'dev'): String {
  let parts = [app, stage]
  parts |> join('/')
}

let lans = for (i, zone) in zones {
  awscc.ec2.Subnet {
    vpc_id = net.vpc_id
    open = if flag { true } else { false }
  }
}

arguments {
  name: String = 'n'
  count: Int {
    default = 2
    validation {
      condition = count > 0 && !(count == 7)
    }
  }
}
require len(name) <= 8, 'too long'

let ready = wait net {
  until = net.state == 'available'
  timeout = 20min
}

moved {
  from = awscc.ec2.Vpc 'old'
  to = awscc.ec2.Vpc 'net'
}

exports {
  id: aws.ec2.Vpc.Id = net.vpc_id as aws.ec2.Vpc.Id
}
"""

FRAGMENTS = [
    *"'\"{}[]().,=:#\\$_-|<\n\n\r \t\ufeff\u201c\u00a0😀x1",
    *["${", "/*", "*/", "<<END\n", "\nEND\n", "\r\n", "\nlet a = ", "let ", "if ", " else ", "for ", " in ", " as "],
    *["a.b {", "\n}\n", "fn ", "read ", "wait ", "|>", "??", "struct ", "require ", "\ntype ", "", "", "", ""],
]


def random_edit(generator, text):
    start = generator.randint(0, len(text))
    end = min(len(text), start + generator.choice([0, 0, 0, 1, 1, 3, 12, 60]))
    return start, end, generator.choice(FRAGMENTS)


def sketch(part):
    """A tree in one line, without positions."""
    match part:
        case tree.Name() | tree.Dotted() | tree.Key():
            return part.text or "<>"
        case tree.Int() | tree.Float() | tree.Bool():
            return repr(part.value)
        case tree.Missing():
            return "?"
        case tree.String():
            return "s(" + " ".join(repr(p) if isinstance(p, str) else sketch(p) for p in part.parts) + ")"
        case tree.Attribute():
            return f"{sketch(part.key)}={sketch(part.value)}"
        case tree.Body():
            return "{" + sketch(part.entries) + "}"
        case tree.Node():
            return f"{type(part).__name__}({sketch(tree.details(part))})"
        case tuple():
            return " ".join(filter(None, map(sketch, part)))
    return "" if part is None or part is False else str(part)


def sketches(text):
    return [sketch(chunk.statement) for chunk in Document(text).chunks if chunk.statement]


def problems(text):
    """The line, the marked text and the message of each."""
    document = Document(text)
    return [
        (document.position(document.start_of(chunk) + p.start)[0], chunk.text[p.start : p.end], p.message)
        for chunk in document.chunks
        for p in chunk.problems
    ]


def snapshot(document):
    return [(document.start_of(chunk), repr(replace(chunk, shift=None))) for chunk in document.chunks]
