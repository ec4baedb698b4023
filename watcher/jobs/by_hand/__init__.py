"""What a user asks for by name: it reads what is new, and then does that one thing."""
