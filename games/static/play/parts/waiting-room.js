import { once, write } from "../api.js";
import { go, h, redraw } from "../dom.js";
import { dateTime, duration, t } from "../i18n.js";
import { service } from "../service.js";
import { playerLink } from "./player-link.js";
import { shareLink } from "./share.js";
import { button } from "./forms.js";
import { session } from "../session.js";
import { freeSeats } from "./game-list.js";
import { gameTitle, seatNames } from "./table.js";

export const optionsInWords = ({ rules, clock }) =>
  [
    t(`mode.${rules.mode}`),
    t("livesLeft", { count: rules.lives }),
    t("cardCount", { count: rules.hand_size }),
    t("aTurn", { time: duration(clock.turn_seconds) }),
    clock.reserve_seconds && t("withReserve", { time: duration(clock.reserve_seconds) }),
    !clock.breaks && t("noBreaks"),
  ]
    .filter(Boolean)
    .join(" · ");

/** On a server that needs invite codes, one link both registers a friend and seats them. */
function invitation(game, free, redraw) {
  const link = `${location.origin}/#/join/${game.id}/${game.join_code ?? ""}`;
  if (service.registration !== "invite") return shareLink(t("inviteLink"), link);
  const key = `invite code ${game.id} ${session.get().id}`;
  const code = sessionStorage.getItem(key);
  if (code) return shareLink(t("inviteLink"), `${link}/${code}`, t("linkAlsoRegisters"));
  async function makeLink() {
    sessionStorage.setItem(key, (await once("POST", "/me/invite-codes", { uses: free })).code);
    redraw();
  }
  return h("p", {}, button(t("makeLink"), makeLink, { class: "primary" }));
}

export function waitingRoom(game, refresh) {
  const me = session.get()?.username;
  const post = (route) => write("POST", `/games/${game.id}/${route}`);
  const leave = () => post("leave").then(() => go("/"));
  const cancel = () => confirm(t("reallyCancel")) && leave();
  const free = freeSeats(game);
  const mine = me && game.creator === me;
  return h(
    "section.panel.narrow",
    {},
    h("h1", {}, gameTitle(game)),
    h("p.quiet", {}, optionsInWords(game)),
    h("h2", {}, t("waitingForPlayers")),
    h(
      "ol.chairs",
      {},
      seatNames(game.seats).map((name, seat) =>
        h("li", {}, game.seats[seat].player ? playerLink(name, game) : name),
      ),
      game.invited.map((name) => h("li.free", {}, t("invitedName", { name }))),
      Array.from({ length: free }, () => h("li.free", {}, t("freeSeat"))),
    ),
    h("p.quiet", {}, t("expiresAt", { time: dateTime(game.expires_at) })),
    game.you && free > 0 && invitation(game, free, redraw),
    h(
      "p.row",
      {},
      !game.you &&
        (free > 0 || game.invited.includes(me)) &&
        button(t("join"), () => (me ? post("join").then(refresh) : go(`/join/${game.id}`)), {
          class: "primary",
        }),
      mine && game.seats.length > 1 && button(t("startNow"), () => post("start").then(refresh)),
      game.you && (mine ? button(t("cancelGame"), cancel) : button(t("leave"), leave)),
      game.invited.includes(me) && button(t("decline"), leave),
    ),
  );
}
