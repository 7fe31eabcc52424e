"""Works out which target a TARGET, a folder's name or a corpus file's name stands for."""

import os
from collections.abc import Sequence
from pathlib import Path

from argvfuzz.errors import UserError, did_you_mean
from argvfuzz.inputs.quoting import listed
from argvfuzz.targets.against.naming import check_kind, pinned
from argvfuzz.targets.kind import all_kinds
from argvfuzz.targets.kinds.grammar import GRAMMAR
from argvfuzz.targets.kinds.installed import INSTALLED
from argvfuzz.targets.project import check_examples
from argvfuzz.targets.settings import AGAINST
from argvfuzz.targets.spec import Spec


def resolve(word: str, options: Spec | None = None) -> Spec:
    """The spec of a TARGET, from the first kind that recognizes it."""
    options = _settled(options or Spec())
    kinds = options.possible_kinds()
    for kind in kinds:
        if value := kind.recognize(word, options):
            check_kind(spec := options.replace(**{kind.subject.name: value}))
            return spec.kind.with_project_settings()
    forms = listed([form for kind in kinds for form in kind.named_by], "or")
    flags = [setting.flag for kind in kinds for setting in kind.chosen_by if setting in options]
    near = did_you_mean(word, [name for kind in kinds for name in kind.known_names(options)])
    raise UserError(f'"{word}" is not {forms}{f", which {flags[0]} needs" if flags else ""}.{near}')


def resolve_all(words: Sequence[str], options: Spec) -> Sequence[Spec]:
    """The targets of a run."""
    specs = list(dict.fromkeys(resolve(word, options) for word in words))
    gathered = options.possible_kinds()[0].gather(specs, _settled(options))
    for spec in gathered:
        check_kind(spec)
        check_examples(spec)
    return gathered


def _settled(options: Spec) -> Spec:
    """The options, in a form that means the same in any folder and on any day."""
    if AGAINST in options:
        options = options.replace(against=pinned(options[AGAINST], options.folder))
    return options.moved(os.path.abspath)


def check_options(options: Spec) -> None:
    """Raise UserError unless the options can all belong to one target."""
    choices = list(dict.fromkeys(it for kind in all_kinds() for it in kind.chosen_by))
    if len(given := [it.flag for it in choices if it in options]) > 1:
        raise UserError(f"Give only one of {listed(given)}.")
    allowed = {setting for kind in options.possible_kinds() for setting in kind.settings}
    for setting in (it for kind in all_kinds() for it in kind.settings if it not in allowed):
        owners = [kind for kind in all_kinds() if setting in kind.settings]
        if setting in options and all(kind.chosen_by for kind in owners):
            flags = [it.flag for kind in owners for it in kind.chosen_by]
            raise UserError(f"{setting.flag} needs {listed(flags, 'or')}.")


def against_its_tool(grammar: Path) -> Spec:
    """The target that holds a grammar file to what its installed tool does."""
    (spec,) = resolve_all([str(grammar)], Spec(**{INSTALLED.name: True}))
    return spec


def target_of_folder(name: str) -> Spec | None:
    """What a folder of artifacts without records is named for."""
    from toolgrammar.library import bundled_names

    return Spec(**{GRAMMAR.name: name}).moved(os.path.abspath) if name in bundled_names() else None


def target_of_corpus(path: Path) -> Spec | None:
    """What a corpus file tests if it has no `target`."""
    from toolgrammar.corpus import grammar_for

    grammar = grammar_for(path)
    return None if grammar is None else Spec(**{GRAMMAR.name: os.path.abspath(grammar)})
