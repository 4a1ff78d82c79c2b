"""Answers to questions. The model proposes; this code decides what may support a claim."""
