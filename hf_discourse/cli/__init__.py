"""The `hf-discourse` command. Heavy libraries are imported inside the commands."""
