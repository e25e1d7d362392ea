import { get, write } from "../api.js";
import { fill, go, h } from "../dom.js";
import { dateTime, duration, listed, t } from "../i18n.js";
import { keepFresh } from "../live.js";
import { session } from "../session.js";
import { deckList, optionsInWords } from "./game-facts.js";
import { button, folded } from "./forms.js";
import { freeSeats, invitationInWords, rematchIds } from "./game-list.js";
import { invitationLink } from "./invitation-link.js";
import { isMatched } from "./matching.js";
import { playerLink } from "./player-link.js";
import { botsOf } from "./table-tools.js";
import { gameTitle, seatNames } from "./table.js";

/** Draw the seats of an open game. Its creator can empty or remove each. @param {LiveGame} live */
function chairs(live) {
  const [game, me] = [live.view, session.get()?.username];
  /** @param {string} name @param {string | false} question @param {() => Promise<unknown>} request */
  const remove = (name, question, request) =>
    me &&
    game.creator === me &&
    name !== me &&
    button("✕", () => (!question || confirm(question)) && request().then(live.refresh), {
      "aria-label": t("removeName", { name }),
      "data-key": `remove ${name}`,
    });
  /** @param {string} name */
  const removePerson = (name) =>
    remove(name, t(game.join_code ? "reallyRemoveAndRelink" : "reallyRemove", { name }), () =>
      write("DELETE", `${live.path}/players/${name}`),
    );
  /** @param {string} name @param {number} seat */
  const removeBot = (name, seat) =>
    remove(name, false, () =>
      write("PATCH", live.path, { bots: botsOf(game.seats.filter((each) => each.seat !== seat)) }),
    );
  const players = game.rules.players - 1;
  const removeSeat = () =>
    players > 1 &&
    remove(t("freeSeat"), players === game.seats.length && t("reallyFillTable"), () =>
      write("PATCH", live.path, { players, seats_reserved: game.seats_reserved }),
    );
  return h(
    "ol.chairs",
    {},
    seatNames(game.seats).map((name, seat) =>
      h(
        "li",
        {},
        game.seats[seat].player
          ? [playerLink(name, game), removePerson(name)]
          : [name, removeBot(name, seat)],
      ),
    ),
    game.invited.map((name) => h("li.free", {}, t("invitedName", { name }), removePerson(name))),
    Array.from({ length: freeSeats(game) }, () => h("li.free", {}, t("freeSeat"), removeSeat())),
  );
}

/** @param {LiveGame} live */
export function waitingRoom(live) {
  const element = h("section.panel");
  const link = invitationLink(live.path, live.signal);
  /** @type {Promise<unknown> | undefined} */
  let asked;
  let rematches = new Set();
  keepFresh(link.refresh, live.signal, 10_000);

  /** @param {"leave" | "join" | "start"} route */
  const post = (route) => write("POST", `${live.path}/${route}`);
  const leave = () => post("leave").then(() => go("/"));
  const cancel = () => confirm(t("reallyCancel")) && leave();

  function start() {
    const { invited } = live.view;
    const sure = !invited.length || confirm(t("reallyStartWithout", { names: listed(invited) }));
    return sure && post("start").then(live.refresh);
  }

  function draw() {
    const [game, me] = [live.view, session.get()?.username];
    const mine = me && game.creator === me;
    const invited = me && game.invited.includes(me);
    const atTable = game.you || mine;
    const offered = game.seats_reserved ? 0 : freeSeats(game);
    const join = () => (me ? post("join").then(live.refresh) : go(`/join/${game.id}`));
    if (invited)
      asked ??= rematchIds((path) => get(path, live.signal)).then(
        (ids) => ((rematches = ids), draw()),
      );
    fill(element, [
      h("h1", {}, gameTitle(game)),
      invited && h("p", {}, h("b", {}, invitationInWords(game, rematches))),
      h("p.quiet", {}, optionsInWords(game)),
      !game.seated && game.creator && h("p.quiet", {}, t("hostedBy", { name: game.creator })),
      deckList(game),
      h("h2", {}, t(isMatched(game) ? "lookingForOpponents" : "waitingForPlayers")),
      isMatched(game) && game.you && h("p", {}, t("lookingHint")),
      chairs(live),
      game.expires_at && h("p.quiet", {}, t("expiresAt", { time: dateTime(game.expires_at) })),
      atTable &&
        offered > 0 &&
        !isMatched(game) &&
        link.show(`/join/${game.id}/${game.join_code ?? ""}`, offered),
      h(
        "p.row",
        {},
        !atTable && (offered > 0 || invited) && button(t("join"), join, { class: "primary" }),
        mine && game.seats.length > 1 && button(t("startNow"), start),
        atTable && (mine ? button(t("cancelGame"), cancel) : button(t("leave"), leave)),
        invited && button(t("decline"), leave),
      ),
    ]);
  }

  return { element, draw };
}
