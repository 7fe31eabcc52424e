import pytest

from argvfuzz.execute.executor import Outcome
from argvfuzz.inputs.input import Input
from argvfuzz.search.progress import complaint_of


@pytest.mark.parametrize(
    "form",
    [
        "{}\n",
        "┏━ Error ━━━━┓\n┃ {} ┃\n┗━━━━━━━━━━━━┛\n",
        "+--------+\n| {} |\n+--------+\n\n",
        "usage: tool\ntool: error: {}\nhint: put -- before a command\n",
        "error: {}\n\nFor more information, try '--help'.\n",
        "{}\n    ~~~^^^\n",
    ],
)
def test_a_complaint_is_the_message_and_not_what_follows_it(form):
    outcome = Outcome(status=1, err=form.format("the name is missing"))
    assert "the name is missing" in complaint_of(Input([]), outcome)
