"""The model that was trained on the tools: it writes whole calls, and needs no examples in its prompt."""
