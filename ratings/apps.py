from django.apps import AppConfig


class RatingsConfig(AppConfig):
    name = "ratings"

    def ready(self) -> None:
        from players import hooks
        from ratings import selectors

        hooks.profile_parts["rating"] = selectors.rating_of
        hooks.export_parts["ratings"] = selectors.history_of
