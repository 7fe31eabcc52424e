"""What is seen of a run: its coverage, and the identity of its failure."""
