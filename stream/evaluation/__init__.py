"""Measures a bundle through the engine, and fits how it weighs cards."""
