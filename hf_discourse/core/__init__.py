"""Documents, spans and senses: the types that every layer shares."""
