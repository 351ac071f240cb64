"""The learners that `triggers`, `entities` and `factuality` share: one score a token."""
