"""The cases of the search benchmark, and how a run on each is made and measured."""
