import { get } from "../api.js";
import { fill, h } from "../dom.js";
import { dateTime, t } from "../i18n.js";
import { keepFresh, listen } from "../live.js";
import { picture } from "../parts/cards.js";
import { gameList, publicLists, RECENTLY_ENDED, rematchIds } from "../parts/game-list.js";
import { invitationInWords, isOverForMe, unreadMessages } from "../parts/game-status.js";
import { waitsForMe } from "../parts/game-status.js";
import { emptyState, statusLine, tile } from "../parts/layout.js";
import { avatar } from "../parts/player.js";
import { currentTournaments } from "../parts/tournament-list.js";
import { awaitsRanking } from "../proposals.js";
import { service } from "../service.js";
import { session } from "../session.js";
import { oneAtATime, sleep } from "../waiting.js";

const PODIUM = "M3 20v-7h6V7h6v9h6v4zM9 13v7M15 16v4";
const BOOK = "M12 6C10 4 6 4 3 5v14c3-1 7-1 9 1 2-2 6-2 9-1V5c-3-1-7-1-9 1v14";

const RUNNING = "/me/games?status=open,active&order=activity";
const HOSTED = "/me/games?role=host&order=activity";
/** @type {GamesPath[]} */
const MINE = [RUNNING, HOSTED, RECENTLY_ENDED];

/** @param {Game} game */
const waits = (game) => waitsForMe(game) || awaitsRanking(game) || unreadMessages(game) > 0;

/** @param {PageContext} context */
export default async function homePage({ root, signal }) {
  const name = session.get()?.username ?? "";
  let rematches = new Set();
  /** @param {Game} game */
  const status = (game) => game.invited.includes(name) && invitationInWords(game, rematches);
  /** @param {(game: Game) => boolean} keep @returns {Source[]} */
  const mine = (keep) => MINE.map((path) => ({ path, keep }));
  /** @type {Source[]} */
  const waiting = [
    { path: "/me/games?my_turn=true" },
    { path: RUNNING, keep: awaitsRanking },
    { path: "/me/invitations" },
    ...mine(waits).map((source) => ({ ...source, pages: 1 })),
  ];
  const running = mine((game) => !waits(game) && !isOverForMe(game)).slice(0, 2);
  const finished = mine((game) => !waits(game) && isOverForMe(game));
  const lists = [
    gameList(t("waitingForYou"), waiting, signal, { wanted: 50, status }),
    gameList(t("runningGames"), running, signal, { byActivity: true }),
    gameList(t("finishedGames"), finished, signal, { wanted: 5, byActivity: true }),
  ];
  const entered = currentTournaments(signal);
  const others = publicLists(signal);
  const none = h(
    "section.panel",
    { hidden: true },
    emptyState(t("noGames"), h("a.button", { href: "#/bots" }, t("playABot"))),
  );
  const notes = h("div");

  /** Say what keeps the player's clocks stopped, or their mail from coming. */
  async function showNotes() {
    const me = await get("/me", signal);
    /** @param {string} section */
    const change = (section) => h("a.button", { href: `#/settings/${section}` }, t("change"));
    const unconfirmed = service.mail && me.email && !me.email_confirmed;
    fill(notes, [
      me.vacation_until &&
        statusLine(t("youAreAway", { time: dateTime(me.vacation_until) }), change("vacation")),
      unconfirmed && statusLine(t("addressUnconfirmed", { address: me.email }), change("email")),
    ]);
  }

  async function show() {
    /** @type {Map<GamesPath, Promise<Schema["GamePage"]>>} */
    const asked = new Map(); // the lists share the same fetched pages
    /** @type {ReadPage} */
    const read = (path) => {
      const page = asked.get(path) ?? get(path, signal);
      asked.set(path, page);
      return page;
    };
    const learnRematches = rematchIds(read).then((ids) => (rematches = ids));
    const shown = await Promise.all(lists.map((list) => list.refresh(read, learnRematches)));
    none.hidden = shown.slice(0, 2).flat().length > 0;
  }
  // The pause keeps many busy games from using up the rate limit.
  const refresh = oneAtATime(() => show().then(() => sleep(1000)));
  const refreshEntered = oneAtATime(() => entered.refresh().then(() => sleep(5000)));
  const onFeedItem = () => Promise.all([refresh(), refreshEntered()]);

  fill(root, [
    h(
      "div.heading",
      {},
      h("h1", {}, t("hello", { name })),
      h("a.button.primary", { href: "#/new" }, t("newGame")),
    ),
    h(
      "div.lists",
      {},
      notes,
      none,
      [lists[0], lists[1], entered, lists[2], ...others].map((list) => list.element),
      h(
        "p.tiles",
        {},
        tile(`/players/${name}`, avatar(name), t("myProfile")),
        tile("/leaderboard", picture(PODIUM), t("leaderboard")),
        tile("/rules", picture(BOOK), t("rules")),
      ),
    ),
  ]);
  await Promise.all([show(), showNotes()]);
  // Both streams are needed: only the feed has invitations, and only the other has others' moves.
  listen(() => "/me/feed/stream?after=now", onFeedItem, signal);
  listen(() => "/me/games/stream", refresh, signal);
  keepFresh(refresh, signal);
  keepFresh(entered.refresh, signal, 60_000);
  await Promise.all([entered, ...others].map((list) => list.refresh()));
}
