"""The keys of a config, its text, and compiling it to a Spec."""
