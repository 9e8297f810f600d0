"""The model that runs on this computer: its files, its process, its prompt and its grammar."""
