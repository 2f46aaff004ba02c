"""The app's pages and their actions, a module for each step of a study."""
