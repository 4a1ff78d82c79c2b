"""The conversation about one cell. The model proposes; this code decides what may support a claim."""
