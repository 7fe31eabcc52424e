"""Fuzz drivers for C and Python functions: written, validated and repaired."""
