from players.api import accounts, tokens
from super5_service.api.routes import routes

urlpatterns = routes(
    {
        "players": accounts.Players,
        "tokens": tokens.Tokens,
        "tokens/<id:id>": tokens.OneToken,
    }
)
