"""From a YAML or TOML file to a validated schema, with every error found on the way."""
