from core.api.routes import routes
from notifications.api import feed, push, webhooks

urlpatterns = routes(
    {
        "me/feed": feed.MyFeed,
        "me/feed/stream": feed.MyFeedStream,
        "me/push-subscriptions": push.PushSubscriptions,
        "me/push-subscriptions/<id:id>": push.OnePushSubscription,
        "me/webhooks": webhooks.Webhooks,
        "me/webhooks/<id:id>": webhooks.OneWebhook,
        "me/webhooks/<id:id>/deliveries": webhooks.Deliveries,
        "me/webhooks/<id:id>/test": webhooks.WebhookTest,
    }
)
