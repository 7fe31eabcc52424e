"""Lines near the boundary between what a policy allows and what it denies."""
