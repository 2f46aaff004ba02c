"""A study's folder, and the work that changes it. Nothing here knows of HTTP."""
