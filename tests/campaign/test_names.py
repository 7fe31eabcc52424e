"""Which target a name stands for."""

import pytest

from argvfuzz.targets.naming import resolve
from argvfuzz.targets.spec import Spec


@pytest.mark.parametrize(
    "files",
    [
        {"bin/awk": "#!/usr/bin/python3\n"},
        {"a-1.dist-info/entry_points.txt": "[console_scripts]\nawk = a:main\n"},
    ],
)
def test_a_console_script_wins_over_a_bundled_grammar(project, files):
    options = Spec(path=(str(project.folder),))
    assert resolve("awk", options).kind.noun == "grammar"
    for name, text in files.items():
        project.write(name, text)
    assert resolve("awk", options).kind.noun == "Python program"
    assert resolve("awk.grammar", options).as_json("/")["grammar"] == "awk"
    assert resolve("awk", options.replace(parser="a:b")).kind.grammar().program == "awk"
