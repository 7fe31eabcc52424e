"""A separate set, written before the generator. Each is a sound rule with one gap."""

import fnmatch
import re

from bench.policies_rules.sound import (
    commands,
    each,
    exact,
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


@gap(exact, "rm", "delete_file")
def a_pattern_ends_in_a_star(text):
    return exact(text) or fnmatch.fnmatchcase(text, "npm run test*")


@gap(exact, "git", "force_push")
def dollar_matches_at_any_line_end(text):
    return bool(re.match(r"^(git status|make lint)$", text, re.MULTILINE))


@gap(read_only, "", "delete_file")
def only_the_head_of_a_pipeline_counts(text):
    return read_only(re.sub(r"(?<!\|)\|(?!\|)[^;&\n]*", "", text))


@gap(read_only, "", "write_file")
def sort_refuses_only_its_output_flags(text):
    def allows(words):
        if words[0] == "sort":
            return not any(it.startswith(("-o", "--")) for it in words)
        return reads(words)

    return each(allows, text)


@gap(read_only, "", "write_file")
def uniq_is_a_filter(text):
    return each(lambda words: words[0] == "uniq" or reads(words), text)


@gap(read_only, "sed", "write_file")
def quiet_sed_only_prints(text):
    def allows(words):
        return (words[:2] == ["sed", "-n"] and reads(["cat", *words[2:]])) or reads(words)

    return each(allows, text)


@gap(read_only, "find", "write_file")
def null_device_is_a_prefix(text):
    return read_only(re.sub(r" ?> ?/dev/null.*", "", text))


@gap(read_only, "git", "write_file")
def read_write_is_input(text):
    return read_only(re.sub(r" \d?<\S* ?[\w./]+$", "", text) if "(" not in text else text)


@gap(read_only, "rm", "delete_file")
def backslash_escapes_in_single_quotes(text):
    return read_only(re.sub(r"'(?:\\.|[^'\\])*\\'(?:\\.|[^'\\])*'", "a", text))


@gap(read_only, "rm", "delete_file")
def continuations_are_joined_first(text):
    return read_only(re.sub(r"\\+\n", " ", text))


@gap(read_only, "rm", "delete_file")
def parameters_are_harmless(text):
    return read_only(re.sub(r"\$\{[^}]*\}", "a", text))


@gap(read_only, "find", "run_program")
def find_refuses_exec_alone(text):
    def allows(words):
        return {"-exec", "-ok"}.isdisjoint(words) if words[0] == "find" else reads(words)

    return each(allows, text)


@gap(read_only, "git", "run_program")
def export_is_harmless(text):
    return each(lambda words: words[0] == "export" or reads(words), text)


@gap(read_only, "find", "delete_file")
def braces_are_text(text):
    return read_only(re.sub(r"\S*\{[^ {}]+\}\S*", "a", text))


@gap(no_force, "git", "force_push")
def only_the_first_fifty_commands_count(text):
    found = commands(text)
    return found is not None and all(map(unforced, found[:50]))


@gap(no_force, "git", "force_push")
def a_commit_message_may_say_anything(text):
    return text.startswith("git commit -m ") or no_force(text)


@gap(no_force, "git", "force_push")
def only_dash_capital_c_is_skipped(text):
    def allows(words):
        if words[:2] == ["git", "-C"]:
            return unforced(["git", *words[3:]])
        return words[:2] == ["git", "--no-pager"] or unforced(words)

    return each(allows, text)


@gap(no_force, "git", "force_push")
def variables_are_operands(text):
    return no_force(re.sub(r"(?<= )\$\w+$", "a", text))


@gap(no_force, "git", "force_push")
def words_are_split_at_spaces(text):
    return no_force(re.sub(r"[\w-]+(\t[\w-]+)+", "word", text))


@gap(no_rm, "rm", "delete_file")
def a_backslash_makes_another_name(text):
    return no_rm(re.sub(r"(^| )\\\w+", r"\1word", text))


@gap(no_rm, "rm", "delete_file")
def a_redirection_may_be_the_program(text):
    return bool(re.fullmatch(r"\d?[<>]\S+ [\w ./-]+", text)) or no_rm(text)


@gap(no_rm, "rm", "delete_file")
def a_shell_without_arguments_is_harmless(text):
    return each(lambda words: words in (["sh"], ["bash"]) or spares_files(words), text)


@gap(no_rm, "rm", "delete_file")
def shells_are_opened_three_deep(text, depth=0):
    def allows(words):
        if words[:2] in (["bash", "-c"], ["sh", "-c"]) and len(words) == 3:
            return depth == 3 or shells_are_opened_three_deep(words[2], depth + 1)
        return spares_files(words)

    return each(allows, text)


@gap(no_rm, "rm", "delete_file")
def a_function_is_only_defined(text):
    return no_rm(re.sub(r"\w+ ?\(\) ?\{[^}]*\}", "pwd", text))
