"""Well-formed programs made from a seed, a simulated apply, and the laws that must hold for each program.

project = Project.create(directory, generate(seed))
project.deploy()
assert not changes(project.plan("dev"))
"""
