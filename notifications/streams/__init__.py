"""Streams and long polls, which wait on the event loop and hold no thread."""
