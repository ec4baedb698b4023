"""Have a model digest the talk."""
