"""A stage that exists only for a test: it says one word that nothing else would."""

from argvfuzz.inputs.input import Input
from argvfuzz.search.stage import Stage


class Shibboleth(Stage):
    name = "shibboleth"
    share = 100

    def start(self):
        self.add(self.say())

    def say(self):
        plain = yield Input(["xylophone"])
        yield Input(["xylophone", f"after-{bool(plain.status)}"])
