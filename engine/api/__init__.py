"""The public Python interface, one module a topic. See docs/python.md."""
