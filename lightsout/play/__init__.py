"""The page to play on. Its answers come from the proven netlists, run as WebAssembly."""
