"""What hover says of an AWS region."""

from carina_analysis.ide.markup import Markup

_PLACES = {
    "Africa": {"af-south-1": "Cape Town"},
    "Asia Pacific": {
        "ap-east-1": "Hong Kong", "ap-east-2": "Taipei", "ap-northeast-1": "Tokyo", "ap-northeast-2": "Seoul",
        "ap-northeast-3": "Osaka", "ap-south-1": "Mumbai", "ap-south-2": "Hyderabad", "ap-southeast-1": "Singapore",
        "ap-southeast-2": "Sydney", "ap-southeast-3": "Jakarta", "ap-southeast-4": "Melbourne",
        "ap-southeast-5": "Malaysia", "ap-southeast-6": "New Zealand", "ap-southeast-7": "Thailand",
    },
    "AWS GovCloud": {"us-gov-east-1": "US-East", "us-gov-west-1": "US-West"},
    "Canada": {"ca-central-1": "Central"},
    "Canada West": {"ca-west-1": "Calgary"},
    "China": {"cn-north-1": "Beijing", "cn-northwest-1": "Ningxia"},
    "Europe": {
        "eu-central-1": "Frankfurt", "eu-central-2": "Zurich", "eu-north-1": "Stockholm", "eu-south-1": "Milan",
        "eu-south-2": "Spain", "eu-west-1": "Ireland", "eu-west-2": "London", "eu-west-3": "Paris",
    },
    "Israel": {"il-central-1": "Tel Aviv"},
    "Mexico": {"mx-central-1": "Central"},
    "Middle East": {"me-central-1": "UAE", "me-south-1": "Bahrain"},
    "South America": {"sa-east-1": "Sao Paulo"},
    "US East": {"us-east-1": "N. Virginia", "us-east-2": "Ohio"},
    "US West": {"us-west-1": "N. California", "us-west-2": "Oregon"},
}  # fmt: skip
"""AWS's own display names."""
_REGIONS = {code: f"{area} ({place})" for area, places in _PLACES.items() for code, place in places.items()}


def region(written: str) -> Markup | None:
    """The description of `aws.Region.eu_west_1`, or of any other spelling of it."""
    code = written.rpartition(".")[2].replace("_", "-")
    if (name := _REGIONS.get(code)) is None:
        return None
    return Markup().text(f"{name}: `aws.Region.{code.replace('-', '_')}` in Carina, `{code}` in AWS.")
