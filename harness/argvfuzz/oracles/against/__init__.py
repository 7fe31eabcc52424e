"""Holds a program to another version or implementation of itself."""
