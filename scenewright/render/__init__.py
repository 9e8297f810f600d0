"""Pictures of snapshots."""
