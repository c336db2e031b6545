"""Commands that need no server and no database: one module each, with a `main(argv) -> int`."""
