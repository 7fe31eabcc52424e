import ast
import re
import shutil
import subprocess

import pytest

from argvfuzz.execute.samples import FILES
from argvfuzz.mutation.contents import changes, documents
from argvfuzz.mutation.contents.grafts import Grafter
from argvfuzz.mutation.contents.repository import repository
from argvfuzz.mutation.contents.samples import sample_like
from argvfuzz.mutation.contents.validity import is_valid_as
from argvfuzz.rng import Rng

SUFFIXES = ".py .json .yaml .toml .ini .html .xml .sql .md .rst .csv .c .js .css".split()  # noqa: SIM905


def mutants(suffix, data, donor=b"", count=60):
    rng, material = Rng(1), changes.Ingredients(f"a{suffix}", donor, ["word"])
    return {changes.well_formed_mutant(suffix, data, material, rng) for _ in range(count)} - {None}


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_mutants_differ_and_stay_well_formed(suffix):
    data = sample_like(f"a{suffix}")
    made = mutants(suffix, data) | {*Grafter(suffix, data, Rng(1)).each_construct()}
    assert len(made) > 55
    assert [it for it in made if not is_valid_as(suffix, it) or "«".encode() in it] == []


@pytest.mark.parametrize("suffix", SUFFIXES)
@pytest.mark.parametrize("data", [b"", b"\xef\xbb\xbfa\r\n", b"<(\xff'\n"])
def test_any_contents_can_be_given(suffix, data):
    assert all(is_valid_as(suffix, it) for it in mutants(suffix, data, data, count=5))


def test_damage_is_mostly_malformed():
    rng, data = Rng(1), FILES["sample.json"]
    made = [changes.damaged(data, changes.Ingredients("a", b""), rng) for _ in range(60)]
    assert sum(not is_valid_as(".json", it) for it in made) > 30


def test_python_gets_rare_statements_and_names_that_refer_to_themselves():
    made = list(Grafter(".py", FILES["sample.py"], Rng(1)).each_construct())
    kinds = {type(node) for it in made for node in ast.walk(ast.parse(it))}
    assert kinds >= {ast.Match, ast.TryStar, ast.AsyncWith, ast.NamedExpr, ast.Nonlocal}
    assert any(re.search(rb"class (\w+)\(\1\)", it) for it in made)
    assert any(">>>" in (ast.get_docstring(ast.parse(it)) or "") for it in made)


@pytest.mark.parametrize(
    ("suffix", "data", "donor", "moved"),
    [
        (".py", b"if a:\n    b\n", b"while c:\n    d\n", b"    while c:\n        d\n"),
        (".xml", b"<a><b/></a>", b"<c><d e='1'>f</d></c>", b"<d e='1'>f</d>"),
        (".toml", b"a = 1\n", b"[b.c]\nd = 2\n", b"[b.c]\nd = 2\n"),
    ],
)
def test_subtrees_move_between_documents(suffix, data, donor, moved):
    assert any(moved in it for it in mutants(suffix, data, donor, count=300))


def test_a_line_takes_the_form_that_it_has_in_another_text():
    made = mutants("", b"START:1\nEND:2\nNOTE:x\n", b"TITLE:y\nEND;DAY:3\nUID:z\n", count=200)
    assert b"START:1\nEND;DAY:3\nNOTE:x\n" in made


def test_a_part_comes_to_stand_many_times():
    assert any(it.count(b"step = 1") > 20 for it in mutants(".py", b"step = 1\n", count=300))


def test_a_key_comes_to_refer_to_its_own_table():
    made = mutants(".json", b'{"lint": {"needs": []}}', count=300)
    assert {"lint": {"needs": ["lint"]}} in [
        document.tree for it in made if (document := documents.parse(".json", it))
    ]


@pytest.mark.skipif(not shutil.which("git"), reason="git is not installed")
def test_git_takes_the_repository(tmp_path):
    for name, data in (FILES | repository()).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_bytes(data)

    def git(*words):
        bare = {"HOME": str(tmp_path)}
        line = [shutil.which("git"), *words]
        return subprocess.check_output(line, cwd=tmp_path, env=bare, text=True).splitlines()

    assert git("fsck", "--strict") == []
    assert git("status", "--short", "-uno") == ["A  sample.json"]
    assert git("log", "--format=%s") == ["Second", "First"]
    assert git("describe", "--tags")[0].startswith("v1.0.0-1-")
