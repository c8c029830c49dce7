"""A plan against a commit has the effects of a plan against the state that applying the commit leaves.

The law has exceptions that these seeds do not meet. A changed computation on an unknown counts as a change even if its
result happens to be equal. An anonymous resource with an unknown in its name may keep its row where the state shows
a move, or a delete and a create.
"""

import re
from collections import Counter
from random import Random

from carina_analysis.plan import model as m
from carina_analysis.workspace.git.base import Bases
from carina_analysis.workspace.planning import finished
from carina_analysis.workspace.states import NoStates
from carina_analysis.workspace.workspace import Options, Workspace
from tests.plan.history import commit
from tools.programs.apply import changes
from tools.programs.generator import generate
from tools.programs.project import Project

SEEDS = range(3)
EDITS = 12

MUTATIONS = [
    (r"\bkey(\d+)(?=['-])", r"newkey\1"),
    (r"(?<=[ (\[])'([a-z]+)'(?<!'hushhush')(?![:\]])", r"'\1x'"),
    (r"mode = open", "mode = shut"),
    (r"\n +(note|notes|size|public|slug|lans|lan|cidr|mode) = .*", ""),
    (r"acme\.net\.Host \{(?![^}]*\bsize =)", "acme.net.Host {\n size = 77"),
    (r"\blan1\.id\b", "'lan-999'"),
    (r"(?m)^(?:acme\.net\.\w+|let res\d+ = \S+|for .*) \{\n(?: .*\n)+\}\n", ""),
    (r"(?m)^acme\.net\.", "let named = acme.net."),
    (r"\Z", "let added = acme.net.Host {\n key = 'added'\n lan = lan1.id\n}\n"),
]
"""Each is a pattern and what one of its matches becomes. None edits a secret, which the simulation cannot hash."""


def mutated(sources, random):
    while True:
        path, (pattern, new) = random.choice(list(sources)), random.choice(MUTATIONS)
        if matches := list(re.finditer(pattern, text := sources[path])):
            found = random.choice(matches)
            return {path: text[: found.start()] + found.expand(new) + text[found.end() :]}


def outline(plan):
    """The effects, with one name for all instances of a loop, which a commit may know only as one template."""
    found = set()
    for effect in changes(plan):
        name = re.sub(r"\[(\d+|\?)\]|_[0-9a-f]{8,16}\b", "#", effect.subject.name)
        kind = "replace" if m.replacement_of(effect) else effect.kind
        found.add((kind, effect.subject.type, name, *getattr(effect, "changes", ())))
    return found | {(export.action, export.name) for export in plan.exports} | {error.code for error in plan.errors}


def comparisons(directory, seed, edits):
    """For each edit and root, the plan against the deployed state and the plan against the commit."""
    project = Project.create(directory, generate(seed)._replace(state_version=21))
    commit(project.directory)
    project.deploy()
    stateless = Workspace(Options(), states=NoStates())
    base, random = Bases(stateless).at(project.directory, "main"), Random(seed)
    for number in range(edits):
        edit = mutated(project.sources(), random) if number else {}
        with project.changed(edit):
            for path in edit:
                stateless.inputs.disk_changed(path)
            for root in project.roots:
                yield edit, project.plan(root), finished(base.planning_steps(project.directory / root))
        for path in edit:
            stateless.inputs.disk_changed(path)


def test_both_plans_have_the_same_effects(tmp_path):
    kinds = Counter()
    for seed in SEEDS:
        for edit, against_state, against_commit in comparisons(tmp_path / str(seed), seed, EDITS):
            assert outline(against_commit) == outline(against_state), (seed, edit)
            kinds.update(effect.kind for effect in against_state.effects)
    assert kinds.keys() >= {"create", "update", "delete"}
