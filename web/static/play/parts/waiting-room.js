// The page of a game that has not started: its table, and what the reader can do next.

import { call, get, write } from "../api.js";
import { fill, go, h } from "../dom.js";
import { dateTime, duration, listed, t } from "../i18n.js";
import { keepFresh } from "../live.js";
import { session } from "../session.js";
import { oneAtATime } from "../waiting.js";
import { chairs } from "./chairs.js";
import { button } from "./forms.js";
import { deckList, optionTags } from "./game-facts.js";
import { rematchIds } from "./game-list.js";
import { freeSeats, invitationInWords } from "./game-status.js";
import { invitationLink } from "./invitation-link.js";
import { statusLine } from "./layout.js";
import { isMatched } from "./matching.js";

// With a shorter turn than this, someone who leaves the site will miss the start.
const SHORT_TURN_SECONDS = 3600;

/** `exit` has the way out, which goes at the foot of the page. @param {LiveGame} live */
export function waitingRoom(live) {
  const [element, exit] = [h("div"), h("p.aside")];
  const link = invitationLink(live.path, live.signal);
  const me = session.get()?.username ?? "";
  /** @type {Promise<unknown> | undefined} */
  let asked;
  let rematches = new Set();
  /** Everyone who has been invited while this page was open. @type {Set<string>} */
  const guests = new Set();
  /** It is kept, so that it stays open. @type {Child} */
  let deck;
  /** Whether an outsider was removed from this game, as of one of its revisions. */
  let removal = { revision: 0, removed: false };
  keepFresh(link.refresh, live.signal, 10_000);

  /** @param {"leave" | "join" | "start"} route */
  const post = (route) => write("POST", `${live.path}/${route}`);
  const join = () => (me ? post("join").then(live.refresh) : go(`/join/${live.view.id}`));
  const leave = () => post("leave").then(() => go("/"));
  const cancel = () => confirm(t("reallyCancel")) && leave();
  const openUp = async () => live.adopt(await write("PATCH", live.path, { seats_reserved: false }));

  function start() {
    const { invited } = live.view;
    const sure = !invited.length || confirm(t("reallyStartWithout", { names: listed(invited) }));
    return sure && post("start").then(live.refresh);
  }

  const checkRemoval = oneAtATime(async () => {
    const { revision } = live.view;
    if (revision === removal.revision) return;
    const { removed } = await call("POST", `${live.path}/preview`, {}, { signal: live.signal });
    removal = { revision, removed };
    draw();
  });

  /** @param {Game} game */
  function forAnOutsider(game) {
    const joining = h("p", {}, button(t("join"), join, { class: "primary wide" }));
    if (game.invited.includes(me)) {
      asked ??= rematchIds((path) => get(path, live.signal)).then(
        (ids) => ((rematches = ids), draw()),
      );
      return [h("p", {}, h("b", {}, invitationInWords(game, rematches))), joining];
    }
    if (me) checkRemoval();
    if (me && !removal.revision) return null;
    if (removal.removed) return statusLine(t("youWereRemoved"));
    return freeSeats(game) && !game.seats_reserved ? joining : statusLine(t("link.open"));
  }

  /** @param {Game} game */
  function whileSearching({ clock: { turn_seconds } }) {
    const short = turn_seconds < SHORT_TURN_SECONDS;
    return [
      h("p", {}, t(short ? "lookingHint.stay" : "lookingHint", { time: duration(turn_seconds) })),
      !short && h("p", {}, h("a.button.wide", { href: "#/bots" }, t("playABotMeanwhile"))),
    ];
  }

  /** @param {Game} game */
  function forThoseAtTheTable(game) {
    const [free, mine] = [freeSeats(game), game.creator === me];
    const offered = game.seats_reserved ? 0 : free;
    const coming = [...game.invited, ...game.seats.map(({ player }) => player)];
    const gone = [...guests].filter((name) => !coming.includes(name));
    return [
      gone.length > 0 && statusLine(t("notComing", { names: listed(gone), count: gone.length })),
      offered > 0 && [
        h("h2", {}, t("sendTheLink")),
        link.show(`/join/${game.id}/${game.join_code ?? ""}`, offered),
      ],
      mine &&
        free > offered &&
        statusLine(t("seatsAreReserved"), button(t("openTheSeats"), openUp)),
      !offered &&
        game.invited.length > 0 &&
        h("p", {}, t("startsWhenTheyCome", { names: listed(game.invited) })),
      mine && game.seats.length > 1 && h("p", {}, button(t("startNow"), start, { class: "wide" })),
    ];
  }

  /** @param {Game} game */
  function wayOut(game) {
    if (me && game.creator === me) return button(t("cancelGame"), cancel, { class: "danger" });
    if (game.you) return button(t(isMatched(game) ? "stopLooking" : "leave"), leave);
    return game.invited.includes(me) && button(t("decline"), leave);
  }

  function draw() {
    const game = live.view;
    if (game.status !== "open") return;
    game.invited.forEach((name) => guests.add(name));
    const atTable = game.you || (me && game.creator === me);
    const count = game.rules.players - game.seats.length;
    const headline = isMatched(game) ? t("lookingForOpponents") : t("waitingForPlayers", { count });
    fill(element, [
      h("section.felt.waiting", {}, h("h2", {}, headline), chairs(live), optionTags(game)),
      h(
        "section.panel",
        {},
        !atTable
          ? forAnOutsider(game)
          : isMatched(game)
            ? whileSearching(game)
            : forThoseAtTheTable(game),
        !game.seated && game.creator && h("p.quiet", {}, t("hostedBy", { name: game.creator })),
        (deck ??= deckList(game)),
        game.expires_at && h("small", {}, t("expiresAt", { time: dateTime(game.expires_at) })),
      ),
    ]);
    fill(exit, wayOut(game));
  }

  return { element, exit, draw };
}
