"""The spec language: text, syntax tree, checked spec, plan."""
