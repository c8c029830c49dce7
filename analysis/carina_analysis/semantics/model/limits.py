"""Past one of these the answer is a diagnostic, not a hang."""

VALUE_BYTES = 10_000_000
NESTING = 200
MODULE_DEPTH = 64
INSTANCES = 100_000
LONG_LOOP = 100
"""From this many rounds, a loop is counted together with the others before it is unrolled."""
CALL_DEPTH = 64
CALLS = 1_000
"""Of user functions, within one outermost call."""
INT_RANGE = range(-(2**63), 2**63)

TOO_LARGE = f"this value is larger than the limit of {VALUE_BYTES // 1_000_000} MB"
TOO_DEEP = f"this value is nested deeper than the limit of {NESTING}"
TOO_MANY = f"this expands to more than the limit of {INSTANCES:,} resources and module instances"
