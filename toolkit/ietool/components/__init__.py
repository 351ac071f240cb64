"""Parts that are trained and applied alone: triggers, coreference and the rest."""
