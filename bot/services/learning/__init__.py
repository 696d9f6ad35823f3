"""Turns events into stored changes, and holds each server's settings."""
