"""Starts and stops the services, and checks and moves an installation."""
