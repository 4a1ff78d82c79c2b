"""What the scheduler reads and writes: tasks, the ledger, the throttles and the workers."""
