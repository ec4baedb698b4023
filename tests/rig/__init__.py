"""Real gateways and a scripted model, all on loopback."""
