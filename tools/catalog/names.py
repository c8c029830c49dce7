"""How the provider spells CloudFormation's names."""

import re

_PLURALS = (("ies", "y"), ("sses", "ss"), ("xes", "x"), ("ses", "s"), ("ss", "ss"), ("us", "us"), ("s", ""))


def snake_case(name: str) -> str:
    return "_".join(word.lower() for word in _words(name))


def pascal_case(name: str) -> str:
    return "".join(word.capitalize() for word in _words(name))


def type_name(cloudformation_name: str) -> str:
    """`AWS::EC2::VPCEndpoint` is `ec2.VpcEndpoint`."""
    _, service, resource = cloudformation_name.split("::")
    return f"{service.lower()}.{pascal_case(resource)}"


def enum_alias(enum_name: str, value: str) -> str:
    if (enum_name, value) == ("IpProtocol", "-1"):
        return "all"
    if value.startswith("TLSv"):
        return value.lower().replace(".", "_")
    if re.fullmatch(r"[0-9.]+", value):
        return value
    if re.fullmatch(r"[A-Z0-9_]+|[A-Z]+[a-z0-9]+", value):
        return value.lower()
    return re.sub(r"[-.:/]", "_", value) if value == value.lower() else snake_case(value)


def singular(name: str) -> str:
    return next((name.removesuffix(end) + instead for end, instead in _PLURALS if name.endswith(end)), name)


def _words(name: str) -> list[str]:
    spaced = re.sub(r"([a-z][0-9]*)(?=[A-Z])|([A-Z][0-9]*)(?=[A-Z][a-z])", r"\g<0> ", name)
    return re.findall(r"[A-Za-z0-9]+", spaced)
