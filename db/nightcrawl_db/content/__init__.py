"""What a run has found: results, page texts and answers."""
