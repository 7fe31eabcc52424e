"""Each file here holds a `Stage`. A folder is for the targets that observe what it is named for."""
