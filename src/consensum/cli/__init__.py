"""The command line: argument parsing, and a thin handler for each command."""
