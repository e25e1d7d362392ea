import { call, get, write } from "../api.js";
import { fill, h, redraw } from "../dom.js";
import { t, tIfAny } from "../i18n.js";
import { entrance, hero } from "../parts/entrance.js";
import { form, submit } from "../parts/forms.js";
import { optionTags } from "../parts/game-facts.js";
import { session } from "../session.js";

/**
 * Draw the page that an invitation link opens. The player must press a button to take a seat.
 * @param {PageContext} context
 */
export default async function joinPage({ root, signal, params: [id, code, inviteCode] }) {
  const open = () => location.replace(`#/games/${id}`);
  const [game, view] = await Promise.all([
    call("POST", `/games/${id}/preview`, { code }, { signal }).catch((problem) => {
      // On a private server, a public game says nothing to the signed-out.
      if (problem.code === "not_authenticated") return null;
      if (problem.code !== "not_found") throw problem;
      return false;
    }),
    get(`/games/${id}`, signal).catch(() => null),
  ]);
  signal.throwIfAborted();
  if (view && (session.get() || view.status !== "open")) return open();
  if (game === false)
    return fill(root, h("section.panel.narrow", {}, h("h1", {}, t("linkIsDead"))));

  const join = () => write("POST", `/games/${id}/join`, { code }).then(open);
  const joinOrExplain = () => join().catch((problem) => (redraw(), Promise.reject(problem)));
  const isOpen = !game || (game.free_seats > 0 && !game.removed);
  const invitation = game?.creator ? t("invitedBy", { name: game.creator }) : t("youAreInvited");
  const refusal = game?.removed ? t("youWereRemoved") : tIfAny(`link.${game?.status}`);
  const title = isOpen ? invitation : refusal || t("linkOver");
  const details = [game?.name && h("p", {}, h("b", {}, game.name)), game && optionTags(game)];
  if (session.get()) {
    const home = h("a.button", { href: "#/" }, t("games"));
    const action = isOpen ? form(join, submit(t("join"), { class: "primary wide" })) : home;
    return fill(root, h("section.panel.narrow", {}, h("h1", {}, title), details, action));
  }
  /** @type {[string, Action]} */
  const way = isOpen ? [t("registerAndJoin"), joinOrExplain] : [t("justRegister"), redraw];
  const aim = isOpen && h("p", {}, t("pitch"));
  fill(root, h("div.welcome", {}, hero(title, details, aim), entrance(redraw, [way], inviteCode)));
}
