"""Mutation plans: where and how to change an input."""

from argvfuzz.mutation.plan import Plan

__all__ = ["Plan"]
