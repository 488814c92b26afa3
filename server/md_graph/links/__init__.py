"""From a destination to its target, and back."""
