"""The members of the archive of identifiers."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import msgspec

from carina_analysis.providers import wire
from carina_analysis.providers.decode import decode_resource
from carina_analysis.providers.identifiers import Known, service_member
from tools.catalog.cloudformation import read_schema, schema_paths
from tools.catalog.identifiers.inputs import Inputs
from tools.catalog.identifiers.outputs import identifies, noun_of
from tools.catalog.identifiers.strings import String, strings_of_schema, strings_of_type
from tools.catalog.identifiers.table import AWS_TYPES, PROVIDER_ONLY


def identifier_members(aws: Sequence[wire.Resource]) -> dict[str, bytes]:
    """What is known of every CloudFormation type, and of these types of the `aws` provider."""
    strings = [*_awscc_strings(), *_aws_strings(aws)]
    siblings = defaultdict(set)
    for _, string in strings:
        siblings[string.service].add("".join(noun_of(string.type_name)))
    gives = {string: given for _, string in strings if (given := identifies(string, siblings[string.service]))}
    inputs = Inputs(gives.items())
    services: dict[str, dict[str, Known]] = defaultdict(dict)
    for name, string in strings:
        takes = () if string.is_output or string in gives else inputs.takes(string)
        if takes or string in gives:
            known = services[service_member(name)].setdefault(name, Known())
            for step in string.path:
                known = known.fields.setdefault(step, Known())
            known.identifies, known.takes = gives.get(string), takes
    return {member: msgspec.json.encode(services[member]) for member in sorted(services)}


def _awscc_strings() -> Iterator[tuple[str, String]]:
    for path in schema_paths().values():
        for string in strings_of_schema(read_schema(path)):
            yield f"awscc.{string.type_name}", string
    for name, outputs in PROVIDER_ONLY.items():
        for output in outputs:
            yield f"awscc.{name}", String(name, (output,), is_output=True)


def _aws_strings(resources: Sequence[wire.Resource]) -> Iterator[tuple[str, String]]:
    for resource in resources:
        decoded = decode_resource(msgspec.json.decode(msgspec.json.encode(resource)), "aws", "").resource
        assert decoded
        for string in strings_of_type(AWS_TYPES.get(resource.resource_type, resource.resource_type), decoded.body):
            yield decoded.name, string
