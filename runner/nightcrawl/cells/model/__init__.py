"""What is said to the model, and how its replies and its server's refusals are read. Pure."""
