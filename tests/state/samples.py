"""Small state files for the tests."""

import json

from carina_analysis.state.model import State, Unreadable
from carina_analysis.state.reader import decode_state

ADDRESS = {"provider": "demo", "resource_type": "net.Network", "identity": "core"}


def row(**fields):
    return {**ADDRESS, "identifier": "net-1", "attributes": {}, **fields}


def later_row(current=None, **fields):
    return {**ADDRESS, "current": current or applied(), **fields}


def applied(**fields):
    return {"kind": "applied", "identifier": "net-1", "attributes": {}, **fields}


def document(*rows, version=10, **fields):
    top = {"version": version, "serial": 1, "lineage": "test", "carina_version": "0.1.0", "resources": rows}
    return json.dumps({**top, **fields}, indent=1).encode()


def state_of(*rows, **fields):
    state = decode_state(document(*rows, **fields))
    assert isinstance(state, State), state
    return state


def read_row(written, version=10):
    (found,) = state_of(written, version=version).rows
    return found


def read_value(value, version=10):
    return state_of(version=version, exports={"x": value}).exports["x"]


def refusal(result, code="state_unreadable"):
    assert isinstance(result, Unreadable), result
    assert result.code == code
    return result.message
