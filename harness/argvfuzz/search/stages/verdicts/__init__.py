"""Stages for a policy: lines near the boundary between what it allows and what it denies."""
