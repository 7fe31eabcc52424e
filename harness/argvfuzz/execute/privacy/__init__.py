"""The secrets that a target takes from the private files of its project."""
