"""The way from an interaction to its answer, shared by every command and button."""
