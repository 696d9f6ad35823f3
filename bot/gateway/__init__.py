"""The Discord front end. It translates between discord.py and the services."""
