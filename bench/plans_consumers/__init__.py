"""Two consumers with planted faults behind their validation. ValueError is a refusal."""
