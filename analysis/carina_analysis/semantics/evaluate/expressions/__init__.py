"""The walk through an expression or an annotation."""
