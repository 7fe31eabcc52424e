"""Small programs that fail only once several compared values are right."""

import textwrap

_READ = """
import sys
def read():
    try:
        with open(sys.argv[1], encoding="utf-8") as file:
            return file.read()
    except (IndexError, OSError, ValueError):
        sys.exit(2)
def opened():
    raise LookupError("the lock is open")
"""

_C_READ = """
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
"""

# The search was tuned on these.
_SEEN = {
    "json-script.py": """
        import json
        try:
            data = json.loads(read())
        except (ValueError, RecursionError):
            sys.exit(2)
        if isinstance(data, dict) and data.get("shape") == "grid" and data.get("rows") == 412:
            opened()
    """,
    "toml-nested.py": """
        import tomllib
        def main():
            try:
                server = tomllib.loads(read()).get("server")
            except (ValueError, RecursionError):
                return 2
            if isinstance(server, dict) and isinstance(tls := server.get("tls"), dict):
                mode, port = tls.get("mode"), tls.get("port")
                if mode == "strict" and isinstance(port, int) and 8440 < port < 8450:
                    opened()
        main()
    """,
    "csv-cell.py": """
        import csv, io
        def main():
            for row in csv.DictReader(io.StringIO(read())):
                if row.get("state") == "refunded" and (row.get("sku") or "").startswith("ZX-"):
                    opened()
        main()
    """,
    "xml-attribute.py": """
        from xml.etree import ElementTree
        def main():
            try:
                root = ElementTree.fromstring(read())
            except (ElementTree.ParseError, ValueError, LookupError):
                return 2
            if root.tag == "catalog":
                for book in root.findall("book"):
                    if book.get("format") == "folio" and book.findtext("year") == "1623":
                        opened()
        main()
    """,
    "line-fields.py": """
        def main():
            for line in read().splitlines():
                fields = line.split("|")
                if len(fields) == 4 and fields[0] == "PUT" and fields[2].endswith(".lock"):
                    if fields[3].isdecimal() and int(fields[3]) % 1000 == 617:
                        opened()
        main()
    """,
    "variables.py": """
        import os
        def main():
            if os.environ.get("APP_STAGE") == "canary" and os.getenv("APP_ZONE", "")[:3] == "eu-":
                opened()
        main()
    """,
    "fields.c": """
        int main(int count, char **words) {
            char line[200], verb[40], name[40];
            int number;
            FILE *file = count > 1 ? fopen(words[1], "r") : NULL;
            while (file && fgets(line, sizeof line, file))
                if (sscanf(line, "%39s %39s %d", verb, name, &number) == 3)
                    if (!strcmp(verb, "bind") && !strncmp(name, "eth", 3) && number == 5353)
                        abort();
            return 0;
        }
    """,
}
# These were written with the others, and first run once the tuning was over.
_UNSEEN = {
    "yaml-list.py": """
        import yaml
        def main():
            try:
                data = yaml.safe_load(read())
            except Exception:
                return 2
            jobs = data.get("jobs") if isinstance(data, dict) else None
            for job in jobs if isinstance(jobs, list) else []:
                if isinstance(job, dict) and job.get("uses") in ("docker", "podman"):
                    if str(job.get("image")).endswith(":nightly"):
                        opened()
        main()
    """,
    "ini-option.py": """
        import configparser
        def main():
            parser = configparser.ConfigParser(interpolation=None)
            try:
                parser.read_string(read())
                if parser.has_section("cache") and parser["cache"].get("backend") == "redis":
                    if parser.getint("cache", "shards", fallback=1) == 96:
                        opened()
            except (configparser.Error, ValueError):
                return 2
        main()
    """,
    "match-events.py": """
        import json
        def main():
            for line in read().splitlines():
                try:
                    event = json.loads(line)
                except (ValueError, RecursionError):
                    continue
                match event:
                    case {"type": "move", "to": [int(x), "north"]} if x > 90_000:
                        opened()
        main()
    """,
    "word-parts.py": """
        import argparse
        def main():
            parser = argparse.ArgumentParser()
            parser.add_argument("--store", default="")
            scheme, _, rest = str(parser.parse_args().store).partition("://")
            if scheme == "vault" and rest.count("/") == 2 and rest.endswith("@v9"):
                opened()
        main()
    """,
    "stdin-commands.py": """
        def main():
            for line in sys.stdin.buffer.read().decode(errors="replace").splitlines():
                match line.split():
                    case ["set", "speed", value] if value.startswith("warp"):
                        opened()
        main()
    """,
    "properties.py": """
        def main():
            pairs = dict(it.split("=", 1) for it in read().splitlines() if "=" in it)
            if pairs.get("codec") == "opus" and pairs.get("rate", "").strip() == "48000":
                opened()
        main()
    """,
    "variable.c": """
        int main(void) {
            char *value = getenv("APP_LIMIT"), *end;
            if (value && !strncmp(value, "soft:", 5) && strtol(value + 5, &end, 10) == 7321)
                if (!strcmp(end, "kb"))
                    abort();
            return 0;
        }
    """,
}

SEEN, UNSEEN = (
    {
        name: (_C_READ if name[-1] == "c" else _READ) + textwrap.dedent(it)
        for name, it in half.items()
    }
    for half in (_SEEN, _UNSEEN)
)
