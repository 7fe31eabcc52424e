"""Decides which input runs next: one corpus, one scheduler, and the stages."""
