"""The cache of the parse table."""

from concurrent.futures import ThreadPoolExecutor

from lark.parsers.lalr_analysis import LALR_Analyzer

from carina_analysis import caching
from carina_analysis.syntax import tree
from carina_analysis.syntax.lexemes import END, Lexeme
from carina_analysis.syntax.parser import feed, load


def works(parser):
    return feed(parser.parse_interactive(), [Lexeme("NAME", 0, 1, "m"), Lexeme("LBRACE", 1, 2, "{")])


def test_the_table_is_built_once_even_after_a_race(tmp_path, monkeypatch):
    with ThreadPoolExecutor() as pool:
        assert all(map(works, pool.map(load, [tmp_path] * 2)))
    monkeypatch.delattr(LALR_Analyzer, "compute_lalr")
    assert works(load(tmp_path))


def test_a_cached_parser_builds_trees(tmp_path):
    load(tmp_path)
    parser = load(tmp_path).parse_interactive()
    assert feed(parser, [Lexeme("NAME", 0, 1, "m"), Lexeme("LBRACE", 1, 2, "{"), Lexeme("RBRACE", 2, 3, "}")])
    assert isinstance(parser.feed_token(Lexeme(END, 3, 3)), tree.ModuleCall)


def test_the_environment_says_where_the_cache_is(tmp_path, monkeypatch):
    monkeypatch.setenv("CARINA_LS_CACHE_DIR", str(tmp_path))
    assert caching.directory() == tmp_path


def test_a_corrupt_table_is_replaced(tmp_path):
    load(tmp_path)
    [table] = tmp_path.iterdir()
    table.write_bytes(table.read_bytes()[:500])
    assert works(load(tmp_path))
    [table] = tmp_path.iterdir()
    assert table.stat().st_size > 500


def test_an_unwritable_directory_is_no_obstacle(tmp_path):
    (tmp_path / "file").touch()
    assert works(load(tmp_path / "file" / "cache"))
