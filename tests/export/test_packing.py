"""What an export installs, copies and overwrites."""

import json
from importlib import metadata

import pytest

from argvfuzz.errors import UserError
from argvfuzz.export.bundle import Bundle
from argvfuzz.export.packing import pack
from argvfuzz.export.writing import File, write
from argvfuzz.targets.spec import Spec


def packed(project, modules=None, out="out", **settings):
    bundle = Bundle(project.folder, project.folder / out, "x")
    return pack(Spec(folder=str(project.folder), **settings), modules or {}, bundle), bundle


def test_a_library_that_the_target_loads_is_pinned(project):
    click = metadata.distribution("click")
    result, _ = packed(project, {"click": str(click.locate_file(""))}, program="tool:main")
    assert result.requirements[2:] == [f"click=={click.version}"]
    assert result.spec.path == ()


@pytest.mark.parametrize(
    ("origin", "requirement"),
    [
        (None, "own-tool==2"),
        ({"url": "PROJECT", "dir_info": {"editable": True}}, "./."),
        (
            {"url": "https://example.test/t", "vcs_info": {"vcs": "git", "commit_id": "abc"}},
            "own-tool @ git+https://example.test/t@abc",
        ),
    ],
)
def test_a_script_is_installed_from_where_it_came(project, monkeypatch, origin, requirement):
    project.write("site/own_tool-2.dist-info/METADATA", "Name: own-tool\nVersion: 2\n")
    project.write("site/own_tool-2.dist-info/entry_points.txt", "[console_scripts]\nown = t:main\n")
    if origin:
        text = json.dumps(origin).replace("PROJECT", project.folder.as_uri())
        project.write("site/own_tool-2.dist-info/direct_url.json", text)
    monkeypatch.syspath_prepend(project.folder / "site")
    assert packed(project, program="own")[0].requirements[2:] == [requirement]


def test_a_grammar_from_outside_brings_the_grammars_of_its_inner_commands(project):
    grammar = project.write("wrap.grammar.yaml", "")
    project.write("inner.grammar.toml", "")
    project.write("notes.txt", "")
    _, bundle = packed(project, out="../out", grammar=str(grammar))
    assert {it.name for it in bundle.copies} == {"wrap.grammar.yaml", "inner.grammar.toml"}


def test_a_path_that_is_buried_in_a_command_is_refused(project):
    with pytest.raises(UserError, match="no other machine has"):
        packed(project, grammar="rm", policy_command=f'sh -c "cd {project.folder}/a && b"')


def test_too_much_to_copy_is_refused(project):
    with project.write("huge", "").open("w") as file:
        file.truncate(101 << 20)
    with pytest.raises(UserError, match="at most"):
        packed(project, {"tool": str(project.folder)}, "../out", program="tool:main")


def export(out, force=False, **texts):
    files = {name: File(text.encode()) for name, text in texts.items()}
    return write(out, files, lambda name: name.startswith("old"), force)


def contents(out):
    return {path.name: path.read_text() for path in out.glob("[!.]*")}


def test_an_edit_is_kept_until_the_export_has_news_for_that_file(tmp_path):
    export(tmp_path, a="1", b="1")
    (tmp_path / "a").write_text("mine")
    assert export(tmp_path, a="1", b="2") == ["a"]
    with pytest.raises(UserError, match=r"would be lost: a\."):
        export(tmp_path, a="3", b="3")
    assert contents(tmp_path) == {"a": "mine", "b": "2"}
    export(tmp_path, force=True, a="3", b="3")
    assert contents(tmp_path) == {"a": "3", "b": "3"}


def test_a_file_that_no_export_wrote_is_not_overwritten(tmp_path):
    (tmp_path / "Dockerfile").write_text("mine")
    with pytest.raises(UserError, match="Dockerfile"):
        export(tmp_path, Dockerfile="ours")


def test_outdated_files_go_unless_they_are_edited_or_another_targets(tmp_path):
    export(tmp_path, old="1", old_edited="1", other="1")
    (tmp_path / "old_edited").write_text("mine")
    export(tmp_path, new="1")
    assert contents(tmp_path) == {"old_edited": "mine", "other": "1", "new": "1"}
