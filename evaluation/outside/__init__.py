"""Cases made from sentences that people wrote for other projects."""
