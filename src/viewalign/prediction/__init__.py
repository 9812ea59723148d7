"""A task's final model: storing it, and scoring subjects whom it has never seen."""
