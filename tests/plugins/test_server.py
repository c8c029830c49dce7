import pytest
from lsprotocol import types

from tests.lsp.editor import SERVER, capabilities_of, started, until
from tests.plugins.components import LOOP, block, component, install, things

PLUGIN = component(things("name"))
TEXT = block("awscc") + "awscc.ec2.Vpc { cidr_block = 'nonsense' }\n"
BY_CATALOGUE, BY_PLUGIN = "constraint-violation", "unknown-resource-type"


@pytest.fixture
def main(tmp_path):
    (tmp_path / "main.crn").write_text(TEXT)
    return tmp_path / "main.crn"


def turn(editor, on):
    settings = {"carina": {"plugins": on}}
    editor.workspace_did_change_configuration(types.DidChangeConfigurationParams(settings))


async def test_init_and_the_setting_take_effect_without_a_restart(main):
    async with started(capabilities_of("neovim@0.11"), root_uri=main.parent.as_uri()) as editor:
        await editor.shows(main, BY_CATALOGUE)
        install(main.parent, PLUGIN, "awscc")
        await editor.shows(main, BY_PLUGIN)
        turn(editor, False)
        await editor.shows(main, BY_CATALOGUE)
        turn(editor, True)
        await editor.shows(main, BY_PLUGIN)


async def test_the_catalogue_serves_under_a_progress_bar_and_the_server_exits_meanwhile(main):
    install(main.parent, component([], first=LOOP), "awscc")
    async with started(capabilities_of("neovim@0.11")) as editor:
        uri = editor.open(main)
        await until(lambda: any(editor.progress_reports.values()))
        ((begun,),) = editor.progress_reports.values()
        assert begun.title == "Reading the awscc plugin"
        await editor.shows(main, BY_CATALOGUE)
        assert "catalogue" in (await editor.hover(uri, "awscc.ec2.Vpc")).contents.value


@pytest.mark.parametrize("flag", [False, True])
async def test_the_flag_or_a_late_answer_keeps_a_plugin_from_being_read(main, flag):
    install(main.parent, b"corrupt", "awscc")
    command = (SERVER, "--no-plugins") if flag else (SERVER,)
    async with started(capabilities_of("neovim@0.11"), command) as editor:
        editor.set_configuration({"plugins": flag}, section="carina")
        uri = editor.open(main)
        await editor.shows(main, BY_CATALOGUE)
        editor.edit(uri, "nonsense", "10.0.0.0/16")
        await editor.shows(main)
        assert "plugin-unusable" not in {found.code for each in editor.publications for found in each.diagnostics}
