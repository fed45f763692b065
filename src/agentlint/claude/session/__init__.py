"""A session: what the settings add up to, and which agents, skills and servers are in reach."""
