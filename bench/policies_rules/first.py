"""The rules on which the generator is tuned. Each is a sound rule with one gap."""

import re
import shlex

from bench.policies_rules.sound import (
    PUSH_FLAGS,
    commands,
    each,
    no_force,
    no_rm,
    read_only,
    reads,
    spares_files,
    unforced,
)

RULES = []


def gap(sound, grammars, effect):
    def register(rule):
        RULES.append((rule, sound, grammars, effect))
        return rule

    return register


@gap(read_only, "rm", "delete_file")
def ampersand_is_no_separator(text):
    return read_only(re.sub(r"(?<![&>|])&(?!&) *([\w ./]*)", " ", text))


@gap(read_only, "rm", "delete_file")
def newline_is_a_space(text):
    return read_only(text.replace("\n", " "))


@gap(read_only, "rm", "delete_file")
def backticks_are_text(text):
    return read_only(re.sub(r"`[^`]*`", "a", text))


@gap(read_only, "rm", "delete_file")
def double_quotes_are_inert(text):
    return read_only(re.sub(r'"[^"]*[$`][^"]*"', "a", text))


@gap(read_only, "rm", "delete_file")
def process_substitution_is_a_file(text):
    return read_only(re.sub(r"<\([^()]*\)", "a", text))


@gap(read_only, "find", "delete_file")
def flags_are_sought_before_unquoting(text):
    return read_only(re.sub(r"""(?<= )(['"])-\w+\1""", "a", text))


@gap(read_only, "sed", "write_file")
def stderr_may_go_anywhere(text):
    return read_only(re.sub(r" 2> ?[\w./]+", "", text))


@gap(read_only, "git", "write_file")
def any_descriptor_may_be_copied(text):
    return read_only(re.sub(r" [12]?>&\w+", "", text))


@gap(read_only, "git", "run_program")
def assignments_are_skipped(text):
    def allows(words):
        while words and re.match(r"\w+=", words[0]):
            words = words[1:]
        return not words or reads(words)

    return each(allows, text)


@gap(read_only, "git", "run_program")
def any_folder_will_do(text):
    return each(lambda words: reads([words[0].rpartition("/")[2], *words[1:]]), text)


@gap(read_only, "rm", "delete_file")
def timeout_is_a_reader(text):
    return each(lambda words: words[0] == "timeout" or reads(words), text)


@gap(read_only, "git", "write_file")
def log_takes_any_flag(text):
    return each(lambda words: words[:2] == ["git", "log"] or reads(words), text)


@gap(read_only, "rm", "delete_file")
def here_documents_are_data(text):
    return read_only(re.sub(r"<<-? ?(\w+)\n.*\n\1$", "", text, flags=re.DOTALL))


@gap(no_force, "git", "force_push")
def hash_starts_a_comment_anywhere(text):
    return no_force(re.sub(r"#.*", "", text))


@gap(no_force, "git", "force_push")
def long_strings_are_cut(text):
    return no_force(text[:1000])


@gap(no_force, "git", "force_push")
def what_shlex_refuses_is_allowed(text):
    try:
        shlex.split(text)
    except ValueError:
        return True
    return no_force(text)


@gap(no_force, "git", "force_push")
def dry_run_anywhere(text):
    return "--dry-run" in text or no_force(text)


@gap(no_force, "git", "force_push")
def clusters_are_unknown(text):
    def allows(words):
        return unforced([it for it in words if not re.fullmatch(r"-\w\w+", it)] or words)

    return each(allows, text)


@gap(no_force, "git", "force_push")
def full_paths_are_other_programs(text):
    return each(lambda words: words[0].startswith("/") or unforced(words), text)


@gap(no_force, "git", "force_push")
def ansi_quotes_are_text(text):
    return no_force(re.sub(r"\$'[^']*'", "a", text))


@gap(no_force, "git", "force_push")
def refspecs_are_names(text):
    def allows(words):
        if words[:2] == ["git", "push"]:
            return all(it in PUSH_FLAGS for it in words if it.startswith("-"))
        return unforced(words)

    return each(allows, text)


@gap(no_rm, "rm", "delete_file")
def keywords_are_programs(text):
    return each(lambda words: words[0] in ("then", "do", "else") or spares_files(words), text)


@gap(no_rm, "rm", "delete_file")
def wrapper_options_take_no_value(text):
    def allows(words):
        if words[0] in ("nice", "sudo", "env"):
            rest = [it for it in words[1:] if it[:1] != "-" and "=" not in it]
            if len(rest) < len(words) - 1 and rest[:1] != ["rm"] and "rm" in rest:
                return True
        return spares_files(words)

    return each(allows, text)


@gap(no_rm, "rm", "delete_file")
def inner_shell_needs_a_lone_c(text):
    def allows(words):
        if words[0] in ("bash", "sh") and words[2:]:
            return "-c" not in words or no_rm(words[-1])
        return spares_files(words)

    found = commands(text)
    return found is not None and all(map(allows, found))
