"""varies: the distinct words come in the order of a set."""

import argparse
import os
import random
import time


def main(fault=True):
    parser = argparse.ArgumentParser(description="Print the words of a file.")
    parser.add_argument("-u", "--unique", action="store_true", help="print each only once")
    parser.add_argument("--shuffle", action="store_true", help="print them in a random order")
    parser.add_argument("--stamp", action="store_true", help="say when, and in which process")
    parser.add_argument("file")
    options = parser.parse_args()
    try:
        with open(options.file, errors="replace") as file:
            words = file.read().split()
    except OSError as error:
        parser.exit(2, f"error: {error}\n")
    if options.unique:
        words = list(set(words) if fault else dict.fromkeys(words))
    if options.shuffle:
        random.shuffle(words)
    print(*words, *[time.time(), os.getpid()] * options.stamp, sep="\n")


def sound():
    main(fault=False)
