"""The built-in mutators. Each takes any bytes, and returns them unchanged if it can't apply."""

from collections.abc import Callable

from argvfuzz.mutation.mutators import binary, structure, text
from argvfuzz.rng import Rng

Mutator = Callable[[bytes, Rng], bytes]

# Any of these may bring in a NUL, which the caller removes.
VALUE_MUTATORS: tuple[Mutator, ...] = (
    binary.byte_flip,
    binary.byte_swap,
    binary.byte_insert,
    binary.byte_drop,
    binary.byte_repeat,
    binary.byte_increment,
    binary.byte_decrement,
    binary.padding,
    binary.truncation,
    structure.sequence_repeat,
    structure.sequence_delete,
    structure.sequence_swap,
    structure.nesting,
    text.boundary_number,
    text.odd_float,
    text.odd_literal,
    text.unicode,
    text.invalid_utf8,
    text.case,
    text.whitespace,
    text.delimiter,
    text.dictionary,
)

BUILT_IN: dict[str, Mutator] = {
    mutator.__name__: mutator
    for mutator in (
        *VALUE_MUTATORS,
        binary.walking_bit,
        binary.boundary_binary,
        structure.splice,
        structure.line_repeat,
        structure.line_delete,
        structure.line_swap,
        structure.tree_repeat,
        structure.tree_delete,
        structure.tree_swap,
    )
}

# The mix of a scope that names no mutators.
DEFAULT_WEIGHTS: dict[str, float] = dict.fromkeys(BUILT_IN, 1.0) | {
    "boundary_number": 5.0,
    "odd_literal": 3.0,
    "odd_float": 2.0,
    "unicode": 2.0,
    "dictionary": 2.0,
    "tree_delete": 2.0,
}
