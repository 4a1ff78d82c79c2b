"""Makes tasks: from the job at the start of a run, and from each reply after that."""
