"""Chess and its fairy variants. A variant is a YAML file; no code here knows one by name."""
