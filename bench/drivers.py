"""How often the `template` strategy gives a valid driver, for Debian's libraries and Python's own.

python -m bench.drivers [--full] [--fresh]
"""

import json
import shutil
import subprocess
import sys
import tempfile
from dataclasses import dataclass

import click
from rich.console import Console
from rich.table import Table

TARGET = 0.7

# Debian's package, the header, the library and the functions.
LIBRARIES = [
    ("libmd4c-html0-dev", "md4c-html.h", "md4c-html", "md_html"),
    ("libmd4c-dev", "md4c.h", "md4c", "md_parse"),
    ("libcjson-dev", "cjson/cJSON.h", "cjson", "cJSON_Parse cJSON_ParseWithLengthOpts cJSON_Print"),
    ("zlib1g-dev", "zlib.h", "z", "uncompress inflate gzread"),
    ("libexpat1-dev", "expat.h", "expat", "XML_Parse"),
    ("libyaml-dev", "yaml.h", "yaml", "yaml_parser_load yaml_parser_scan"),
    ("libxml2-dev", "libxml/parser.h", "xml2", "xmlReadMemory xmlParseChunk"),
    ("libjansson-dev", "jansson.h", "jansson", "json_loadb json_loadf json_load_callback"),
    ("libbz2-dev", "bzlib.h", "bz2", "BZ2_bzBuffToBuffDecompress BZ2_bzDecompress"),
    ("libsqlite3-dev", "sqlite3.h", "sqlite3", "sqlite3_prepare_v2"),
    ("libzstd-dev", "zstd.h", "zstd", "ZSTD_decompressStream"),
    ("liburiparser-dev", "uriparser/Uri.h", "uriparser", "uriParseSingleUriExA"),
    ("libcmark-dev", "cmark.h", "cmark", "cmark_markdown_to_html cmark_render_html"),
    ("libyajl-dev", "yajl/yajl_parse.h", "yajl", "yajl_parse"),
    ("libpopt-dev", "popt.h", "popt", "poptGetContext poptParseArgvString"),
]
PYTHON = """json:loads tomllib:loads shlex:split base64:b64decode ipaddress:ip_address
    urllib.parse:urlsplit zlib:decompress email:message_from_bytes plistlib:loads
    configparser:ConfigParser.read_string xml.etree.ElementTree:fromstring yaml:safe_load"""

FRESH_LIBRARIES = [
    (
        "libjson-c-dev",
        "json-c/json.h",
        "json-c",
        "json_tokener_parse_ex json_object_to_json_string",
    ),
    ("libinih-dev", "ini.h", "inih", "ini_parse_string ini_parse_file"),
    ("liblz4-dev", "lz4.h", "lz4", "LZ4_decompress_safe"),
    ("liblz4-dev", "lz4frame.h", "lz4", "LZ4F_decompress"),
    ("liblzma-dev", "lzma.h", "lzma", "lzma_stream_buffer_decode lzma_code"),
    ("libbrotli-dev", "brotli/decode.h", "brotlidec", "BrotliDecoderDecompressStream"),
    ("libcsv-dev", "csv.h", "csv", "csv_parse"),
    ("libutf8proc-dev", "utf8proc.h", "utf8proc", "utf8proc_map utf8proc_decompose"),
    ("libidn2-dev", "idn2.h", "idn2", "idn2_to_ascii_8z"),
    ("libpng-dev", "png.h", "png", "png_image_begin_read_from_memory"),
    ("libssl-dev", "openssl/x509.h", "crypto", "d2i_X509"),
    ("libmagic-dev", "magic.h", "magic", "magic_buffer"),
    ("libgmp-dev", "gmp.h", "gmp", "mpz_set_str"),
    ("uuid-dev", "uuid/uuid.h", "uuid", "uuid_parse"),
    ("libpq-dev", "libpq-fe.h", "pq", "PQconninfoParse PQunescapeBytea"),
    ("libtasn1-6-dev", "libtasn1.h", "tasn1", "asn1_get_length_der"),
    ("libc6-dev", "regex.h", "c", "regcomp regexec"),
    ("libjpeg62-turbo-dev", "jpeglib.h", "jpeg", "jpeg_read_header"),
]
FRESH_PYTHON = """html:unescape ast:literal_eval uuid:UUID fractions:Fraction gzip:decompress
    csv:Sniffer.sniff datetime:datetime.fromisoformat email.utils:parseaddr textwrap:wrap
    tokenize:generate_tokens getopt:getopt http.cookies:SimpleCookie rich.markup:render
    packaging.version:Version"""


@dataclass(frozen=True)
class Outcome:
    function: str
    valid: bool
    drivers: int
    reason: str


def attempt(function: str, flags: list[str], seconds: int) -> Outcome:
    with tempfile.TemporaryDirectory() as out:
        argv = [sys.executable, "-m", "argvfuzz", "driver", function, *flags, "--json"]
        argv += ["--validate-seconds", str(seconds), "--out", out]
        done = subprocess.run(argv, capture_output=True, text=True, check=False)
    if not done.stdout:
        return Outcome(function, False, 0, done.stderr.strip().partition("\n")[0])
    result = json.loads(done.stdout)
    reason = "" if result["valid"] else result["verdict"]["message"]
    return Outcome(function, result["valid"], result["attempts"], reason)


def is_installed(package: str) -> bool:
    if shutil.which("dpkg-query") is None:
        return False
    query = ["dpkg-query", "--show", "--showformat=${db:Status-Status}", package]
    return subprocess.run(query, capture_output=True, check=False).stdout.startswith(b"installed")


@click.command()
@click.option("--full", is_flag=True, help="Validate for 60 seconds, not 1.")
@click.option("--fresh", is_flag=True, help="Use the second set of functions.")
def main(full: bool, fresh: bool) -> None:
    libraries, python = (FRESH_LIBRARIES, FRESH_PYTHON) if fresh else (LIBRARIES, PYTHON)
    seconds = 60 if full else 1
    packages = ["clang", *(library[0] for library in libraries)]
    if missing := [package for package in packages if not is_installed(package)]:
        print(f"The C functions need: apt install {' '.join(missing)}")
    groups = {
        "C": [
            attempt(function, ["--header", header, "--link", link], seconds)
            for package, header, link, functions in libraries
            for function in functions.split()
            if package not in missing and "clang" not in missing
        ],
        "Python": [attempt(function, [], seconds) for function in python.split()],
    }
    table = Table("Function", "Valid", "Drivers tried", "Why not", title=f"{seconds} s each")
    missed = False
    for language, outcomes in groups.items():
        for each in outcomes:
            table.add_row(
                each.function, "yes" if each.valid else "no", str(each.drivers), each.reason
            )
        valid = sum(each.valid for each in outcomes)
        table.add_row(language, f"{valid} of {len(outcomes)}", style="bold", end_section=True)
        missed = missed or valid < TARGET * len(outcomes)
    Console(markup=False, width=120).print(table)
    sys.exit(missed)


if __name__ == "__main__":
    main()
