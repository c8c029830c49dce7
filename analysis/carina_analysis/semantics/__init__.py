"""The meaning of sources: names, evaluation, obligations and lints, recorded as Facts.

Each folder imports only those before it: `model`, `names`, `operations`, `evaluate`, `incremental`. Other layers import
`api` alone.
"""
