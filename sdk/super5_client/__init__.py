"""A client for the Super 5 game service."""

from super5_client.bots import BotError, View, run_bot
from super5_client.client import Client
from super5_client.errors import Problem, Unavailable

__all__ = ["BotError", "Client", "Problem", "Unavailable", "View", "run_bot"]
