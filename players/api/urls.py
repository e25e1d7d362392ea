from core.api.routes import routes
from players.api import accounts, email, tokens

urlpatterns = routes(
    {
        "players": accounts.Players,
        "tokens": tokens.Tokens,
        "tokens/<id:id>": tokens.OneToken,
        "me/email/confirmation": email.Confirmation,
        "me/password": email.Password,
        "email/confirm": email.Confirm,
        "password/check": email.CheckPassword,
        "password/reset": email.Reset,
        "password/reset/confirm": email.ResetConfirm,
    }
)
