"""Proposes inputs, and learns from their outcomes."""
