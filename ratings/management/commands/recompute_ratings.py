from typing import Any

from django.core.management.base import BaseCommand

from ratings.rater import recompute


class Command(BaseCommand):
    help = "Compute every rating again from the games. The service may be running."

    def handle(self, *args: Any, **options: Any) -> None:
        self.stdout.write(f"Recomputed the ratings from {recompute()} games.")
