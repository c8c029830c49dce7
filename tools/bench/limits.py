"""How long `check` takes to refuse what is past each limit, with its memory capped."""

import json
import resource
import subprocess
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TypeAlias

from tools.endurance.client import COMMAND, PATIENCE

_CAP = 2 * 2**30
_Files: TypeAlias = dict[str, str]


def _chain(first: str, link: str, length: int) -> _Files:
    return {
        "main.crn": "\n".join([first, *(link.replace("@", str(n + 1)).replace("^", str(n)) for n in range(length))])
    }


def _modules(depth: int, body: str) -> _Files:
    head = "arguments { s: String = '' }\n"
    files = {f"m{n}/main.crn": f"{head}let m = use {{ source = '../m{n + 1}' }}\n{body}\n" for n in range(depth)}
    return {"main.crn": "let m = use { source = './m0' }\nm {}\n", **files, f"m{depth}/main.crn": head}


def _loops(count: int, rounds: int) -> _Files:
    loop = 'for (i, _) in rounds { awscc.s3.Bucket { bucket_name = "loop-@-${i}" } }\n'
    loops = "".join(loop.replace("@", str(n)) for n in range(count))
    return {"main.crn": f"let rounds = split(',', '{',' * (rounds - 1)}')\n{loops}"}


def _huge(name: str, settings: str = "") -> _Files:
    source = "let b = awscc.s3.Bucket {}\nawscc.logs.LogGroup { log_group_name = b.arn }\n"
    return {"main.crn": source, "carina-ls.toml": settings, name: "{}" + " " * 201 * 2**20}


_CASES: dict[str, Callable[[], _Files]] = {
    "a source file of 21 MB": lambda: {"main.crn": "let a = 1\n" * 2_200_000},
    "nesting 10,000 deep": lambda: {"main.crn": f"let a = {'[' * 10_000}{']' * 10_000}"},
    "modules 65 deep": lambda: _modules(64, "m {}"),
    "modules that fan out": lambda: _modules(40, 'm { s = "${s}a" }\nm { s = "${s}b" }'),
    "modules that fan out in loops": lambda: _modules(40, 'for x in [1, 2, 3] { m { s = "${s}${x}" } }'),
    "a loop of 120,000 resources": lambda: _loops(1, 120_000),
    "three loops of 40,000": lambda: _loops(3, 40_000),
    "120 loops of 1,000": lambda: _loops(120, 1_000),
    "a string doubled 60 times": lambda: _chain("let a0 = 'ab'", 'let a@ = "${a^}${a^}"', 60),
    "a list nested in pairs 60 times": lambda: _chain("let a0 = [1]", "let a@ = [a^, a^]", 60),
    "a list doubled 60 times": lambda: _chain("let a0 = [1]", "let a@ = concat(a^, a^)", 60),
    "a list flattened in pairs 60 times": lambda: _chain("let a0 = [1]", "let a@ = flatten([a^, a^])", 60),
    "a state file of 201 MB": lambda: _huge("carina.state.json"),
    "a schema file of 201 MB": lambda: _huge("schemas/huge.json", "schemas = ['schemas']\n"),
    "a chain of 10,000 bindings, which is fine": lambda: _chain("let a0 = 1", "let a@ = a^", 10_000),
}


def measure(scratch: Path) -> Iterator[str]:
    for number, (name, files) in enumerate(_CASES.items()):
        root = scratch / str(number)
        for path, text in files().items():
            (root / path).parent.mkdir(parents=True, exist_ok=True)
            (root / path).write_text(text)
        began = time.perf_counter()
        command = [COMMAND, "check", "--format", "json", str(root)]
        done = subprocess.run(command, capture_output=True, text=True, timeout=PATIENCE, preexec_fn=_cap_memory)
        seconds = time.perf_counter() - began
        found = json.loads(done.stdout)["diagnostics"] if done.stdout else []
        said = [each["message"] for each in found if each["severity"] == "error" or "limit" in each["message"]]
        yield f"{name}: {seconds:.2f} s, {'; '.join(said) or done.stderr.strip() or 'no error'}"


def _cap_memory() -> None:
    resource.setrlimit(resource.RLIMIT_AS, (_CAP, _CAP))
