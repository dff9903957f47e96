"""Which turns of a conversation state a request. It reads words alone, so it needs no encoder."""
