"""People, moved by motion matching and by its learned form. docs/people.md and docs/motion-matching.md tell how."""
