"""The users of a directory are kept between edits, and follow every change of a link."""

import pytest

from carina_analysis.workspace.rollout import all_roots, roots_using
from carina_analysis.workspace.workspace import Options, Workspace
from tests.projects import project

REPOSITORY = """
#- /bucket/main.crn
arguments { name: String }
# Holds the logs.
awscc.s3.Bucket { bucket_name = name }
#- /queue/main.crn
arguments { name: String }
#- /dev/main.crn
let place = '../bucket'
let part = use { source = place }
part { name = 'dev-logs' }
#- /prod/main.crn
let part = use { source = '../bucket' }
part { name = 'prod-logs' }
#- /reader/main.crn
let other = upstream_state { source = '../prod' }
"""


@pytest.fixture
def repository(tmp_path):
    made, workspace = project(tmp_path, REPOSITORY), Workspace(Options())
    workspace.inputs.add_folder(made.root)
    for path, text in made.texts.items():
        workspace.inputs.open(path, text)
    workspace.queue.finish()
    workspace.users()
    return made.root, workspace


def type_in(workspace, path, old, new):
    start = workspace.document(path).text.index(old)
    workspace.inputs.edit(path, start, start + len(old), new)
    workspace.queue.finish()


@pytest.mark.parametrize(
    ("directory", "old", "new"),
    [("bucket", "the logs", "all logs"), ("bucket", "= name", "= lower(name)"), ("dev", "dev-logs", "logs")],
)
def test_an_edit_that_changes_no_link_keeps_the_users(repository, directory, old, new):
    root, workspace = repository
    before = workspace.users()
    type_in(workspace, root / directory / "main.crn", old, new)
    assert workspace.users() is before


@pytest.mark.parametrize(
    ("directory", "old", "new", "expected"),
    [
        ("dev", "../bucket", "../queue", {"prod", "reader"}),
        ("prod", "../bucket", "../queue", {"dev"}),
        ("reader", "../prod", "../queue", {"dev", "prod"}),
        ("reader", "let other = upstream_state { source = '../prod' }", "let other = 1", {"dev", "prod"}),
    ],
)
def test_the_users_follow_an_edited_link(repository, directory, old, new, expected):
    root, workspace = repository

    def roots():
        return {each.name for each in roots_using(workspace, [root / "bucket"], with_upstreams=True)}

    type_in(workspace, root / directory / "main.crn", old, new)
    assert roots() == expected
    type_in(workspace, root / directory / "main.crn", new, old)
    assert roots() == {"dev", "prod", "reader"}


def test_a_reader_that_appears_on_disk_is_a_user(repository):
    root, workspace = repository
    (root / "later").mkdir()
    (root / "later/main.crn").write_text("let other = upstream_state { source = '../dev' }\n")
    workspace.inputs.disk_changed(root / "later")
    workspace.queue.finish()
    assert roots_using(workspace, [root / "dev"], with_upstreams=True) == [root / "dev", root / "later"]
    assert [each.name for each in all_roots(workspace)] == ["dev", "later", "prod", "reader"]
