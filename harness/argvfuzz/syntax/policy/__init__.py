"""The lines of grammars that matter to a policy: those with an effect, in a sensible form."""
