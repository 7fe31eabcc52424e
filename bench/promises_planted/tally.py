"""bad-output: the total is printed as text after the JSON."""

import argparse
import json


def main(fault=True):
    parser = argparse.ArgumentParser(description="Count the lines of files.")
    parser.add_argument("--format", choices=["text", "json"], help="the output format")
    parser.add_argument("--input-format", choices=["text", "json"], help="how to read the files")
    parser.add_argument("--formats", action="store_true", help="list the formats and exit")
    parser.add_argument("--total", action="store_true", help="add up the counts")
    parser.add_argument("files", nargs="+")
    options = parser.parse_args()
    if options.formats:
        return print("text\njson")
    total, as_json = 0, options.format == "json"
    for name in options.files:
        try:
            with open(name, "rb") as file:
                total += (count := len(file.readlines()))
        except OSError as error:
            parser.exit(2, f"error: {error}\n")
        print(json.dumps({name: count}) if as_json else f"{count} {name!a}")
    if options.total:
        print(json.dumps({"total": total}) if as_json and not fault else f"total {total}")
    return None


def sound():
    main(fault=False)
