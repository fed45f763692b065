"""All that is known of Claude Code: what it does with each kind of file, and the rules that follow from that."""
