import pytest

from tests.drivers.libraries import FOLDER


@pytest.fixture(scope="session")
def note(tmp_path_factory):
    """Gives a function of the C library as a subject. Each is read and built once."""
    from argvfuzz.drivers.c.subject import CSubject
    from argvfuzz.drivers.c.toolchain import Toolchain

    header, source = str(FOLDER / "note.h"), FOLDER / "note.c"
    toolchain = Toolchain.find([header], [], [], [source], tmp_path_factory.mktemp("clang"))
    subjects = {}

    def subject(name):
        if name not in subjects:
            subjects[name] = CSubject(name, toolchain, tmp_path_factory.mktemp(name))
        return subjects[name]

    return subject


@pytest.fixture(scope="session")
def notes(tmp_path_factory):
    """The same for the Python library."""
    from argvfuzz.drivers.python.subject import PythonSubject

    subjects = {}

    def subject(name):
        if name not in subjects:
            scratch = tmp_path_factory.mktemp("notes")
            subjects[name] = PythonSubject(f"notes:{name}", [FOLDER], scratch)
        return subjects[name]

    return subject
