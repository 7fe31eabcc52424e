"""Inputs for an executable: the explorer's, and changes to those that reached something new."""
