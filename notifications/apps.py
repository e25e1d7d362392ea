from django.apps import AppConfig


class NotificationsConfig(AppConfig):
    name = "notifications"

    def ready(self) -> None:
        from notifications.channels.webhook_health import revoke_others
        from players import hooks

        hooks.password_changed.append(revoke_others)
