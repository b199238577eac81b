"""Mettle on Discord: interaction -> cog -> rules -> store -> view -> reply."""
