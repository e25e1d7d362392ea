"""Prints each feed item that arrives with a good signature, once.

Usage: WEBHOOK_SECRET=whsec_... python examples/webhook_receiver.py [PORT]

It needs `pip install standardwebhooks`. The secret comes from `POST /api/v1/me/webhooks`. To reach
this on your own machine, start the service with SUPER5_WEBHOOK_ALLOW=127.0.0.0/8.
"""

import os
import sys
from http.server import BaseHTTPRequestHandler, HTTPServer

from standardwebhooks import Webhook, WebhookVerificationError

webhook = Webhook(os.environ["WEBHOOK_SECRET"])
seen: set[str] = set()  # delivery is at least once; a real receiver stores these


class Receiver(BaseHTTPRequestHandler):
    timeout = 10

    def do_POST(self) -> None:
        try:
            body = self.rfile.read(min(abs(int(self.headers["Content-Length"] or 0)), 65536))
            item = webhook.verify(body, dict(self.headers))
        except (WebhookVerificationError, ValueError):
            self.send_error(401, "Bad signature")
            return
        if self.headers["webhook-id"] not in seen:
            seen.add(self.headers["webhook-id"])
            print(item["type"], "for", item["player"], "in", item["game_id"], flush=True)
        self.send_response(204)
        self.end_headers()


HTTPServer(("127.0.0.1", int(sys.argv[1]) if len(sys.argv) > 1 else 9000), Receiver).serve_forever()
