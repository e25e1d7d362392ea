import { fill, h, redraw } from "../dom.js";
import { t } from "../i18n.js";
import { entrance, hero } from "../parts/entrance.js";
import { publicLists } from "../parts/game-list.js";
import { playABot } from "../parts/matching.js";
import { service } from "../service.js";
import { session } from "../session.js";

/**
 * Draw the page for registering or signing in. It is shown in place of any page that needs an
 * account, and leads on to that page.
 * @param {PageContext} context
 */
export default async function welcomePage({ root, signal, path, params }) {
  if (session.get()) return location.replace("#/");
  const lists = service.registration === "open" ? publicLists(signal) : [];
  const inviteCode = path.startsWith("/register/") && params[0];
  const startPlaying = () => playABot().catch((problem) => (redraw(), Promise.reject(problem)));
  fill(root, [
    h(
      "div.welcome",
      {},
      hero(t("tagline"), h("p", {}, t("pitch"))),
      entrance(
        redraw,
        [
          [t("registerAndPlay"), startPlaying],
          [t("justRegister"), redraw],
        ],
        inviteCode,
      ),
    ),
    h(
      "div.lists",
      {},
      lists.map((list) => list.element),
    ),
  ]);
  await Promise.all(lists.map((list) => list.refresh()));
}
