"""`hf-discourse app`: a study in the browser, and the HTTP API."""
