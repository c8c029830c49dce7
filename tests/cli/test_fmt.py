import os

import pytest

from tests.cli.support import process, write

UNTIDY, TIDY = "let   a=1\n", "let a = 1\n"
LISTED = "awscc.ec2.SecurityGroup {\n  security_group_ingress = [{ ip_protocol = tcp }]\n}\n"


def test_files_are_formatted_in_place_and_below_only_on_request(project, run):
    write(project, f"{UNTIDY}#- inner/main.crn\n{UNTIDY}")
    assert run("fmt") == (0, "", "main.crn: formatted\n")
    assert [(project / name).read_text() for name in ("main.crn", "inner/main.crn")] == [TIDY, UNTIDY]
    assert run("fmt", "-r") == (0, "", "inner/main.crn: formatted\n")


def test_a_file_stands_only_for_itself(project, run):
    write(project, f"{UNTIDY}#- other.crn\n{UNTIDY}")
    assert run("fmt", "other.crn").status == 0
    assert [(project / name).read_text() for name in ("main.crn", "other.crn")] == [UNTIDY, TIDY]


def test_check_and_diff_write_nothing(project, run):
    write(project, UNTIDY)
    assert run("fmt", "--check") == (1, "", "main.crn: would be formatted\n")
    assert run("fmt", "--diff")[:2] == (1, f"--- main.crn\n+++ main.crn\n@@ -1 +1 @@\n-{UNTIDY}+{TIDY}")
    assert (project / "main.crn").read_text() == UNTIDY
    write(project, TIDY)
    assert run("fmt", "--check", "--diff") == (0, "", "")


def test_a_diff_shows_no_secret(project, run):
    write(project, "let word='hunter2'\n#- other.crn\nlet hidden = secret(word)\n")
    assert run("fmt", "--diff").out.endswith("-let word=***\n+let word = ***\n")


@pytest.mark.parametrize(
    ("content", "message"), [(b"let   a = [\n", "bad.crn:1:11: left alone: "), (b"let   a = '\xe9'\n", "not in UTF-8")]
)
def test_a_file_that_cannot_be_read_is_left_alone_and_stops_no_other(project, run, content, message):
    write(project, UNTIDY)
    (project / "bad.crn").write_bytes(content)
    outcome = run("fmt")
    assert outcome.status == 1 and message in outcome.err
    assert ((project / "bad.crn").read_bytes(), (project / "main.crn").read_text()) == (content, TIDY)


@pytest.mark.skipif(os.name == "nt", reason="needs links and modes")
def test_links_and_permissions_are_kept(project, run):
    write(project, f"#- shared/real.crn\n{UNTIDY}")
    real, link = project / "shared/real.crn", project / "main.crn"
    real.chmod(0o640)
    link.symlink_to(real)
    assert run("fmt").status == 0
    assert (link.is_symlink(), real.read_text(), real.stat().st_mode & 0o777) == (True, TIDY, 0o640)


def test_a_failed_write_leaves_the_old_text_and_no_litter(project, run, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    write(project, UNTIDY)
    monkeypatch.setattr(os, "fsync", full)
    assert run("fmt") == (2, "", "main.crn: cannot be written: No space left on device\n")
    assert [path.read_text() for path in project.iterdir()] == [UNTIDY]


def test_a_block_name_that_another_attribute_has_is_neither_used_nor_suggested(project, run):
    listed = "private_ip_addresses = [{ primary = false, private_ip_address = '10.2.0.9' }]"
    write(project, f"awscc.ec2.NetworkInterface {{ subnet_id = 'subnet-00112233' {listed} }}\n")
    assert "prefer-blocks" not in run("check", "--format", "json").out
    assert run("fmt").status == 0
    assert "private_ip_addresses = [{" in (project / "main.crn").read_text()
    assert run("check").status == 0


def test_lists_become_blocks_only_where_a_schema_says_so(project, run):
    write(project, LISTED)
    run("fmt", "--no-catalog")
    assert "security_group_ingress = [" in (project / "main.crn").read_text()
    run("fmt")
    assert "security_group_ingress {" in (project / "main.crn").read_text()


@pytest.mark.parametrize(("text", "status", "output"), [(UNTIDY, 0, TIDY), ("let   a = [", 1, "let   a = [")])
def test_a_dash_filters_stdin(project, text, status, output):
    done = process("fmt", "-", stdin=None, input=text)
    assert (done.returncode, done.stdout) == (status, output)


@pytest.mark.parametrize(("arguments", "cause"), [(["gone"], "does not exist"), (["-", "."], "together with")])
def test_bad_paths_are_named(project, run, arguments, cause):
    outcome = run("fmt", *arguments)
    assert outcome.status == 2 and cause in outcome.err
