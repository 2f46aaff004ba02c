"""The templates, scripts and styles of the HTML pages."""
