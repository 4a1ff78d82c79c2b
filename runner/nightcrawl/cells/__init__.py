"""Works out each cell: its row's pages, its passages, and the model's answer with its checks."""
