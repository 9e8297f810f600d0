"""The changes that a project needs before its editor can be driven over Remote Control."""
