"""A stock Unreal editor, reached through the HTTP server of its Remote Control plugin."""
