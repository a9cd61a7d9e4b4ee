"""The Streamlit host. With app.py, the only code that imports Streamlit.

docs/architecture.md lists the places that need a look when its version changes.
"""
