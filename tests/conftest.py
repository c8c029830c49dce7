from carina_analysis.recursion import raise_recursion_limit

raise_recursion_limit()
