"""Built-in formats: identities of no provider, each with a validator."""

import re
from collections.abc import Callable
from typing import NamedTuple

from carina_analysis.typesystem import types as t
from carina_analysis.typesystem.identity import Identity


class Format(NamedTuple):
    """A validator for strings, with what it expects in words."""

    accepts: Callable[[str], object]
    expects: str


def _number_up_to(text: str, most: int) -> bool:
    return text.isascii() and text.isdigit() and len(text) < 20 and int(text) <= most


def _ipv4(text: str) -> bool:
    parts = text.split(".")
    return len(parts) == 4 and all(_number_up_to(part, 255) for part in parts)


def _ipv6(text: str) -> bool:
    # Not `ipaddress`: it takes embedded IPv4 and zones, which Carina refuses.
    halves = text.split("::")
    groups = [group for half in halves if half for group in half.split(":")]
    complete = len(groups) == 8 if len(halves) == 1 else len(halves) == 2 and len(groups) < 8
    return complete and all(re.fullmatch("[0-9a-fA-F]{1,4}", group) for group in groups)


def _cidr(address: Callable[[str], bool], bits: int) -> Callable[[str], bool]:
    return lambda text: address(text.partition("/")[0]) and _number_up_to(text.partition("/")[2], bits)


def _domain(text: str) -> bool:
    name = text.removesuffix(".")
    label = "[A-Za-z0-9](?:[A-Za-z0-9-]{0,61}[A-Za-z0-9])?"
    return len(name) <= 253 and "." in name and all(re.fullmatch(label, part) for part in name.split("."))


def _email(text: str) -> bool:
    local, _, domain = text.partition("@")
    return bool(local) and "@" not in domain and "." in domain and all(domain.split(".")) and len(text.split()) == 1


def _redirect(*names: str, start: str = "", least: int = 1) -> Callable[[str], bool]:
    def accepts(text: str) -> bool:
        rest = text
        for name in names:
            rest = rest.replace(f"#{{{name}}}", "-")
        return least <= len(text) <= 128 and text.startswith(start) and "#{" not in rest

    return accepts


_FORMATS = {
    "Ipv4Address": Format(_ipv4, "an address like 10.0.0.1"),
    "Ipv4Cidr": Format(_cidr(_ipv4, 32), "four numbers up to 255 and a prefix up to /32, like 10.0.0.0/16"),
    "Ipv6Address": Format(_ipv6, "an address like 2001:db8::1"),
    "Ipv6Cidr": Format(_cidr(_ipv6, 128), "an IPv6 address and a prefix up to /128, like 2001:db8::/56"),
    "Email": Format(_email, "an address like ops@example.com"),
    "HttpsUrl": Format(
        lambda text: re.fullmatch(r"https://[^\s/?#@:][^\s/?#@]*(?:[/?#].*)?", text), "https:// and a host"
    ),
    "DomainName": Format(_domain, "a name like example.com"),
    "WildcardDomainName": Format(lambda text: _domain(text.removeprefix("*.")), "a name like *.example.com"),
    "HttpResponseStatusCode": Format(lambda text: re.fullmatch("[245][0-9]{2}", text), "a 2xx, 4xx or 5xx code"),
    "RedirectProtocol": Format(lambda text: text in ("HTTP", "HTTPS", "#{protocol}"), "HTTP, HTTPS or #{protocol}"),
    "RedirectPort": Format(
        lambda text: text == "#{port}" or (_number_up_to(text, 65535) and text[0] != "0"), "1 to 65535, or #{port}"
    ),
    "RedirectHost": Format(_redirect("host"), "up to 128 characters, with no placeholder but #{host}"),
    "RedirectPath": Format(
        _redirect("host", "port", "path", start="/"),
        "up to 128 characters from a /, with no placeholder but #{host}, #{port} and #{path}",
    ),
    "RedirectQuery": Format(
        _redirect("host", "port", "path", "protocol", "query", least=0),
        "up to 128 characters, with no placeholder but #{host}, #{port}, #{path}, #{protocol} and #{query}",
    ),
}

POSITIVE_INT = Identity.parse("PositiveInt")
FORMAT_TYPES: dict[str, t.Type] = {name: t.Str(Identity.parse(name)) for name in _FORMATS}
FORMAT_TYPES[POSITIVE_INT.kind] = t.Int(POSITIVE_INT)


def format_of(identity: Identity | None) -> Format | None:
    return _FORMATS.get(identity.kind) if identity and not identity.provider else None
