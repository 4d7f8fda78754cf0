"""The parts of scripts/bench: its generated inputs, and the way that it measures."""
