"""Chess and its fairy variants. A variant is a YAML file; no code here knows one by name.

Reading a file: `document` → `read_variant` → `variant.Variant`.
Playing: `reach` → `moves` → `attacks` → `legal` → `turns` → `state`.
"""
