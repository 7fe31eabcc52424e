"""Stages for an installed tool, which look for effects that its grammar lacks."""
