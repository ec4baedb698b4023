"""See what is remembered, and steer it: for the command line and for tools in the chat."""
