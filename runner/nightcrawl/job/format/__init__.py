"""What a job file may hold: its keys, their JSON Schema, and a first job to start from."""
