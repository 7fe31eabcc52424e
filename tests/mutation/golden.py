"""Plans whose mutants are pinned. It needs no pytest, so any Python can compute the digests."""

import hashlib
from itertools import islice

from argvfuzz import Plan

DOCUMENTS = {
    "json": '{"id": 3, "tags": ["x", 1.5, null], "user": {"name": "Zoë", "id": 7}}\n'.encode(),
    "yaml": "é: 3\nb:\n  - x # c\n  - {k: 1}\nc: &q\n  d: |\n    hi\n  e: 'z'\nf: *q\n".encode(),
    "csv": b'id,name,note\r\n1,"x,""y",\r\n2,z,"two\nlines"\r\n',
    "xml": b'<?xml version="1.0"?><r xmlns:n="u" a="1"><n:b>h&amp;i</n:b> <c k=\'v\'/>7</r>',
    "url": b"https://user:pw@example.com:8080/a/b%20c?x=1&y=two#top",
    "base64": b"aGVsbG8gd29ybGQgKDEyKQo=",
}


def plans():
    text = "name=Zoë (12) [3.5]\nnext line\n".encode()
    return {
        **{pattern: (Plan(1, pattern), text) for pattern in ("once", "many", "burst")},
        **{name: (Plan(2, preserve=name), data) for name, data in DOCUMENTS.items()},
        "set": (Plan(3).scope("all", mutate={"case", "unicode", "byte_drop"}), text),
        "key": (Plan(4).scope("user", json_key="user"), DOCUMENTS["json"]),
        "argv": (Plan(5).scope("m", option="-m"), b"commit\0-am\0text\0"),
    }


def digest(plan, data, count=100):
    mutants = [*islice(plan.mutants(data), count), plan.custom_mutator(data, 200, 9)]
    return hashlib.sha256(repr(mutants).encode()).hexdigest()[:12]
