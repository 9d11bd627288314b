"""Development tools. They use the standard library alone, so a bare machine can run them."""
