"""One file a kind of target. A file in this folder needs no other mention."""
