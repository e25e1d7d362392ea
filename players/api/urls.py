from core.api.routes import routes
from players.api import accounts, apps, email, tokens, trust

urlpatterns = routes(
    {
        "players": accounts.Players,
        "apps": apps.Apps,
        "apps/<id:client_id>": apps.OneApp,
        "tokens": tokens.Tokens,
        "tokens/current": tokens.CurrentToken,
        "tokens/<id:id>": tokens.OneToken,
        "me/email/confirmation": email.Confirmation,
        "me/invite-codes": trust.InviteCodes,
        "me/invite-codes/<id:id>": trust.OneInviteCode,
        "me/blocks": trust.Blocks,
        "me/blocks/<str:username>": trust.OneBlock,
        "me/password": email.Password,
        "email/confirm": email.Confirm,
        "invite-codes/check": trust.CheckInviteCode,
        "password/check": email.CheckPassword,
        "password/reset": email.Reset,
        "password/reset/confirm": email.ResetConfirm,
    }
)
