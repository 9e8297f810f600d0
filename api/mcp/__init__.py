"""The tools over the Model Context Protocol. The SDK is imported only when a client comes."""
