"""The rules that take several resources to break, such as two subnets that overlap.

A rule files each resource under some keys, and checks a resource by looking keys up. Whoever keeps the index notes the
keys that a check has read, and repeats the check only when one of them changes.
"""
