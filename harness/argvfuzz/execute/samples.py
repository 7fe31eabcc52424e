"""The files that each input finds. Saved findings name them, so none may ever change or go."""

import io
import zipfile
import zlib

_TEXTS = {
    "sample.txt": "First line of teh text.\nsecond line, café 42\n\n\tlast line",
    "sample.py": (
        '"""A sample."""\nimport sys\nimport os\n\n\nclass Shape:\n    sides = 3\n\n\n'
        "def area(width, height=2):\n    # TODO: circles\n    if width>0:\n"
        "        return width * height\n    return 'none'\n\n\nprint(area(len(sys.argv)))\n"
    ),
    "sample.json": '{"name": "a", "count": 2, "items": [1, 2.5, null, {"on": true}]}\n',
    "sample.yaml": "---\nname: a\ncount: 2\nitems:\n  - 1\n  - {on: true}\n",
    "sample.toml": '[main]\nname = "a"\ncount = 2\n',
    "sample.ini": "[main]\nname = a\ncount = 2\n",
    "sample.csv": "name,count,price\na,2,1.5\nb,,-3\n",
    "sample.md": "# Title\n\nSome *text* and a [link](sample.txt).\n\n- one\n- two\n",
    "sample.rst": "Title\n=====\n\nSome *text*.\n\n- one\n- two\n",
    "sample.xml": '<?xml version="1.0"?>\n<root><item id="1">a</item></root>\n',
    "sample.html": "<!DOCTYPE html>\n<html><body><h1>Title</h1><p>a &amp; b</p></body></html>\n",
    "sample.sql": "select name, count(*) from items where id = 1 group by name; -- all\n",
    "empty.txt": "",
    "folder/inner.txt": "inner\n",
    "folder/inner.py": "value = 1\n",
}
_PIXEL = bytes.fromhex(
    "89504e470d0a1a0a0000000d49484452000000010000000108000000003a7e9b55"
    "0000000a49444154789c636000000002000148afa4710000000049454e44ae426082"
)


def _archive() -> bytes:
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        archive.writestr(zipfile.ZipInfo("inner.txt"), "inner\n")
    return data.getvalue()


FILES = {
    **{name: text.encode() for name, text in _TEXTS.items()},
    "binary.bin": b"\x00\x01\x80\xfe\xff\n",
    "sample.png": _PIXEL,
    "sample.zip": _archive(),
    "sample.gz": zlib.compress(b"packed\n", wbits=31),
}
FOLDERS = ("folder", "vacant")
