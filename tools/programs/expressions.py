"""Random expressions of a given sort."""

from collections.abc import Callable
from random import Random
from typing import assert_never

from tools.programs.scopes import Scope, Sort

SECRET_TEXT = "hushhush"
"""Every secret has this in it, and nothing else has."""

_WORDS = ("red", "green", "blue", "amber")
_TEXTS = ("'plain'", '"double"', "'two words'", "'a-b_c'", "'é😀'", '"it\'s"', "'# in'", '"a\\nb"')


class Expressions:
    """Writes expressions that use only what one scope has. `depth` bounds their nesting."""

    def __init__(self, random: Random, scope: Scope, depth: int = 2) -> None:
        self._random = random
        self._scope = scope
        self._depth = depth

    def of(self, sort: Sort) -> str:
        terms = [term for term in self._scope.terms if term.sort is sort]
        if terms and self._random.random() < (0.5 if self._depth > 0 else 0.85):
            return str(self._random.choice(terms))
        if self._depth <= 0 or self._random.random() < 0.15:
            return self.literal(sort)
        inner = Expressions(self._random, self._scope, self._depth - 1)
        return self._random.choice([*inner._general_forms(sort), *inner._forms(sort)])()

    def literal(self, sort: Sort) -> str:
        random = self._random
        match sort:
            case Sort.TEXT:
                return random.choice(_TEXTS)
            case Sort.SLUG:
                return f"'{random.choice(_WORDS)}'"
            case Sort.SECRET:
                return f"secret('{SECRET_TEXT}{random.randrange(9)}')"
            case Sort.NUMBER:
                return str(random.randrange(10))
            case Sort.FLAG:
                return random.choice(["true", "false"])
            case Sort.CIDR:
                return f"'10.{random.randrange(9)}.0.0/16'"
            case Sort.LAN_ID:
                return f"'lan-{random.randrange(900, 999)}'"
            case Sort.LAN_IDS:
                return f"[{self.literal(Sort.LAN_ID)}]"
            case Sort.TEXTS:
                return random.choice(["[]", f"[{self.literal(Sort.TEXT)}]"])
            case Sort.KEYS:
                return random.choice(["['a']", "['a', 'b']", "['c','a',]"])
            case Sort.TABLE:
                return random.choice(["{ a = 'x' }", "{ 'eu-1' = 'y', a = 'z' }"])
            case Sort.RECORD:
                return f"{{ lan = {self.literal(Sort.LAN_ID)}, slug = {self.literal(Sort.SLUG)} }}"
            case _:
                assert_never(sort)

    def closure(self) -> str:
        """A function value from String to String."""
        first, second = (self._random.choice([*self._scope.closures, self._partial()]) for _ in range(2))
        choice = f"if ({self.of(Sort.FLAG)}) {{ {first} }} else {{ {second} }}"
        return self._random.choice([first, f"{first} >> {second}", "split('-') >> join('_')", choice, choice])

    def _partial(self) -> str:
        return f"replace('{self._random.choice('ae-')}', '{self._random.choice('xy')}')"

    def _general_forms(self, sort: Sort) -> list[Callable[[], str]]:
        forms = [lambda: f"if ({self.of(Sort.FLAG)}) {{ {self.of(sort)} }} else {{ {self.of(sort)} }}"]
        if any(function.result is sort for function in self._scope.functions):
            forms += [lambda: self._call(sort)] * 3
        return forms

    def _call(self, sort: Sort) -> str:
        function = self._random.choice([each for each in self._scope.functions if each.result is sort])
        *first, last = map(self.of, function.parameters)
        if function.takes_closure:
            first.insert(0, self.closure())
        if self._random.random() < 0.3:
            return f"(({last}) |> {function.name}({', '.join(first)}))"
        return f"{function.name}({', '.join([*first, last])})"

    def _closure_call(self) -> str:
        if not self._scope.closures:
            return f"(({self.of(Sort.TEXT)}) |> {self._partial()})"
        name, text = self._random.choice(self._scope.closures), self.of(Sort.TEXT)
        return self._random.choice([f"{name}({text})", f"(({text}) |> {name}())"])

    def _forms(self, sort: Sort) -> list[Callable[[], str]]:
        of = self.of
        match sort:
            case Sort.TEXT:
                return [
                    lambda: of(self._random.choice([Sort.SLUG, Sort.LAN_ID, Sort.CIDR])),
                    lambda: f'"${{{of(Sort.TEXT)}}}-${{{of(self._random.choice([Sort.NUMBER, Sort.LAN_ID]))}}}"',
                    lambda: f"{self._random.choice(['upper', 'lower', 'trim'])}({of(Sort.TEXT)})",
                    lambda: f"join('-', {of(self._random.choice([Sort.TEXTS, Sort.LAN_IDS]))})",
                    lambda: f"lookup({of(Sort.TABLE)}, {of(Sort.SLUG)}, {of(Sort.TEXT)})",
                    lambda: f"(({of(Sort.TEXT)}) ?? ({of(Sort.TEXT)}))",
                    self._closure_call,
                    self._closure_call,
                ]
            case Sort.SLUG:
                return [
                    lambda: f'"${{{of(sort)}}}x"',
                    lambda: f"lower({of(sort)})",
                    lambda: f"({of(Sort.RECORD)}).slug",
                ]
            case Sort.SECRET:
                return [
                    lambda: f'"${{{of(Sort.TEXT)}}}:${{{of(sort)}}}"',
                    lambda: f"upper({of(sort)})",
                    lambda: f"split('|', {of(sort)})[0]",
                    lambda: f"secret({of(sort)})",
                    lambda: f"keys(secret({{ {SECRET_TEXT} = 'x' }}))[0]",
                    lambda: f"join('/', [{of(sort)}, {of(Sort.TEXT)}])",
                    lambda: f"('{SECRET_TEXT}' |> secret())",
                    lambda: f"secret({{ {SECRET_TEXT} = 'x', b = '{SECRET_TEXT}' }}).b",
                ]
            case Sort.NUMBER:
                return [
                    lambda: f"max({of(sort)}, {of(sort)})",
                    lambda: f"length({of(Sort.KEYS)})",
                    lambda: f"length([{of(Sort.TEXT)}])",
                    lambda: f"((({of(sort)}) + ({of(sort)})) % 10)",
                ]
            case Sort.FLAG:
                return [lambda: f"lookup({{ red = {of(sort)} }}, {self.literal(Sort.SLUG)}, {of(sort)})"]
            case Sort.CIDR:
                return [
                    lambda: f"cidr_subnet({of(sort)}, 0, 0)",
                    lambda: f"cidr_subnet('10.0.0.0/8', 8, {of(Sort.NUMBER)})",
                ]
            case Sort.LAN_ID:
                return [
                    lambda: f"({of(Sort.RECORD)}).lan",
                    lambda: f"(({of(sort)}) as acme.net.Lan.Id)",
                    lambda: f"[{of(sort)}][0]",
                    lambda: f"lookup({{ a = {of(sort)} }}, 'a', {of(sort)})",
                ]
            case Sort.LAN_IDS:
                return [
                    lambda: f"[{of(Sort.LAN_ID)}, {of(Sort.LAN_ID)}]",
                    lambda: f"concat({of(sort)}, {of(sort)})",
                    lambda: f"map('.lan', [{of(Sort.RECORD)}])",
                ]
            case Sort.TEXTS:
                return [
                    lambda: f"[{of(Sort.TEXT)}, {of(Sort.TEXT)}]",
                    lambda: f"split('-', {of(Sort.TEXT)})",
                    lambda: f"values({of(Sort.TABLE)})",
                    lambda: f"keys({of(Sort.TABLE)})",
                    lambda: f"flatten([{of(sort)}, {of(Sort.KEYS)}])",
                ]
            case Sort.KEYS:
                return [lambda: "split(',', 'a,d')"]
            case Sort.TABLE:
                return [lambda: f"{{ a = {of(Sort.TEXT)}, b = {of(Sort.TEXT)} }}"] * 2
            case Sort.RECORD:
                return [lambda: f"{{ lan = {of(Sort.LAN_ID)}, slug = {of(Sort.SLUG)} }}"] * 2
            case _:
                assert_never(sort)
