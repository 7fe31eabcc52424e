"""Holds a program to what it has promised. Each check is one file."""
