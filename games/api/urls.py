from games.api import accounts, feed, games, lobby, orders, play, rules, vacation, webhooks
from super5_service.api.routes import routes

urlpatterns = routes(
    {
        "games/<id:id>/moves": play.Moves,
        "games/<id:id>": games.OneGame,
        "games": games.Games,
        "games/<id:id>/join": lobby.Join,
        "games/<id:id>/leave": lobby.Leave,
        "games/<id:id>/start": lobby.Start,
        "games/<id:id>/rematch": lobby.Rematch,
        "games/<id:id>/resign": play.Resign,
        "games/<id:id>/orders": orders.Orders,
        "games/<id:id>/record": games.Record,
        "games/<id:id>/stream": feed.GameStream,
        "me/feed": feed.MyFeed,
        "me/feed/stream": feed.MyFeedStream,
        "me": accounts.Me,
        "me/export": accounts.MyExport,
        "me/games": games.MyGames,
        "me/invitations": games.MyInvitations,
        "me/vacation": vacation.MyVacation,
        "me/webhooks": webhooks.Webhooks,
        "me/webhooks/<id:id>": webhooks.OneWebhook,
        "me/webhooks/<id:id>/deliveries": webhooks.Deliveries,
        "me/webhooks/<id:id>/test": webhooks.WebhookTest,
        "rules": rules.Rules,
        "players/<str:username>": accounts.OnePlayer,
    }
)
