"""What decides whether the model is believed: its quotes, its value and the addresses that it opens. Pure."""
