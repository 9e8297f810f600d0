"""From a request in words to tool calls."""
