"""The service: REST, WebSocket and command line."""
