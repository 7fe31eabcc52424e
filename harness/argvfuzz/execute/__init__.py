"""Runs one input within limits, and says what happened."""
