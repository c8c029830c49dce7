"""Operations on values: built-in functions, operators, selection, and the boundary of a call."""
