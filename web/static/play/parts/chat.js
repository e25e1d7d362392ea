// The table's chat. Its form stays put while messages arrive, so nothing that is typed is lost.

import { all, create, once } from "../api.js";
import { fill, h, keepingToTheEnd } from "../dom.js";
import { t, when } from "../i18n.js";
import { keepFresh } from "../live.js";
import { must } from "../must.js";
import { session } from "../session.js";
import { oneAtATime } from "../waiting.js";
import { button, form, input, panel } from "./forms.js";
import { unreadMessages } from "./game-status.js";
import { avatar, playerLink } from "./player.js";

const STEP = 50;
/** @type {Failure["code"][]} */
const NO_CHAT = ["game_not_active", "not_seated", "not_found"];

const nothingYet = () => h("p.quiet", {}, t("noMessages"));

/** @param {LiveGame} live @param {AbortSignal} signal */
export function chatPanel(live, signal) {
  const path = /** @type {const} */ (`${live.path}/messages`);
  const list = h("div.chat", { role: "log", tabindex: 0, "aria-label": t("chat") });
  const earlier = button(t("earlierMessages"), () => ((wanted += STEP), refresh()));
  const box = { name: "text", maxlength: 500, required: true, autocomplete: "off" };
  const writing = form(
    send,
    h("div.with-button", {}, input(t("yourMessage"), box), h("button", {}, t("send"))),
  );
  const element = panel(t("chat"), earlier, list, writing);
  // This button is shown above the table, since on a phone the chat is out of sight below it.
  const sign = button(t("chat"), () => element.scrollIntoView({ block: "center" }));
  let [wanted, readUpTo, marked, closed, inView] = [STEP, 0, 0, false, false];
  /** @type {string | undefined} */
  let drawn;
  earlier.hidden = element.hidden = true;
  list.append(nothingYet());

  /** @param {Fields} fields */
  async function send({ text }) {
    await create(path, { text });
    if (writing.elements.text.value === text) writing.reset();
    list.scrollTop = list.scrollHeight;
    await live.refresh();
  }

  /** @param {Schema["Message"]} message */
  function row({ player, text, at }) {
    const own = player === session.get()?.username;
    const seat = live.view.seats.find((each) => each.player === player)?.seat;
    const sender = h("small", {}, own ? t("you") : playerLink(player, live.view), " · ", when(at));
    const bubble = h("span.bubble", {}, sender, h("bdi", {}, text));
    return h(`p.message.${own ? "own" : ""}`, {}, !own && avatar(player, seat), bubble);
  }

  /** Fetch all the shown messages again, since a block or a moderator can remove earlier ones. */
  const refresh = oneAtATime(async () => {
    const last = live.view?.last_message;
    if (last == null || closed || !(last || live.view.finished_at)) return;
    const after = Math.max(last - wanted, 0);
    const messages = await all(`${path}?after=${after}&limit=200`, signal).catch((problem) => {
      if (!NO_CHAT.includes(problem.code)) throw problem;
      closed = problem.code === "game_not_active";
      element.hidden = true;
      return [];
    });
    earlier.hidden = !after;
    readUpTo = last;
    if (drawn !== (drawn = JSON.stringify(messages))) {
      keepingToTheEnd(list, () => fill(list, messages.length ? messages.map(row) : nothingYet()));
    }
    markSeen();
  });

  function markSeen() {
    const message = readUpTo;
    if (element.hidden || !inView || document.hidden || message <= marked) return;
    once("PUT", `${live.path}/seen`, { message }).then(
      () => ((marked = message), live.refresh()),
      () => {},
    );
  }

  const watcher = new IntersectionObserver((entries) => {
    inView = must(entries.at(-1)).isIntersecting;
    markSeen();
  });
  watcher.observe(writing); // It is below the latest message, which is then in view too.
  signal.addEventListener("abort", () => watcher.disconnect());
  keepFresh(refresh, signal, 60_000);

  function draw() {
    const { last_message, seats, seated } = live.view;
    const people = seats.filter((seat) => seat.player).length + (seated ? 0 : 1);
    element.hidden = closed || last_message === null || (people < 2 && !last_message);
    const count = unreadMessages(live.view);
    sign.hidden = element.hidden;
    sign.className = count ? "unread" : "";
    sign.textContent = count ? t("unread", { count }) : t("chat");
    if (last_message !== readUpTo || drawn === undefined) refresh();
  }

  return { element, sign, draw };
}
