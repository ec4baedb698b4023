"""Whether memory is being saved and delivered."""
