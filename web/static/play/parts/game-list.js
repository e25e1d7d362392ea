// Lists of games, as on the home page and on a profile.

import { get, nextPath } from "../api.js";
import { fill, h } from "../dom.js";
import { duration, listed, t, when } from "../i18n.js";
import { awaitsRanking } from "../proposals.js";
import { button, panel } from "./forms.js";
import { freeSeats, isOverForMe, myStanding, statusInWords } from "./game-status.js";
import { timeLeft, unreadMessages, waitsForMe } from "./game-status.js";
import { avatar } from "./player.js";
import { gameTitle, seatNames } from "./table.js";

const FACES = 4;

export const RECENTLY_ENDED = "/me/games?status=finished,aborted&order=activity";

/**
 * Return the ids of the rematches of recently ended games. A game does not say that it is a
 * rematch, but the one before it does.
 * @param {ReadPage} read
 */
export const rematchIds = async (read) =>
  new Set((await read(firstPage(RECENTLY_ENDED))).results.map((game) => game.rematch_id));

/** Return the avatars of the others in a game, and a ring for each free seat. @param {Game} game */
function faces(game) {
  const seated = seatNames(game.seats).flatMap((name, seat) =>
    seat === game.you?.seat ? [] : [avatar(name, seat)],
  );
  const missing = game.status === "open" ? freeSeats(game) + game.invited.length : 0;
  const free = Array.from({ length: seated.length ? missing : Math.max(missing, 1) }, () =>
    h("span.avatar.free"),
  );
  return h("span.faces", {}, [...seated, ...free].slice(0, FACES));
}

/** @param {Game} game @param {string | false} status in place of the usual one */
function row(game, status) {
  const resigned = game.you && game.seats[game.you.seat].out_by === "resigned";
  const unseen = game.you && !resigned && game.version > game.you.seen_version;
  const [count, toRank] = [unreadMessages(game), awaitsRanking(game) && !waitsForMe(game)];
  const isOpen = game.status === "open";
  const others = seatNames(game.seats).filter((_, seat) => seat !== game.you?.seat);
  /** @param {Child[]} parts */
  const line = (parts) => parts.filter(Boolean).flatMap((part, n) => (n ? [" · ", part] : [part]));
  return h(
    "li",
    {},
    h(
      waitsForMe(game) ? "a.due" : "a",
      { href: `#/games/${game.id}`, "data-key": game.id },
      faces(game),
      h(
        "span.about",
        {},
        h("strong", {}, gameTitle(game)),
        unseen && h("mark", {}, t("new")),
        count > 0 && h("mark", {}, t("unread", { count })),
        h(
          "span.state",
          {},
          line([
            status ||
              (toRank
                ? t("newHandToRank")
                : game.turn && isOverForMe(game)
                  ? t("goesOnWithoutYou")
                  : statusInWords(game)),
            !isOverForMe(game) && timeLeft(game),
          ]),
        ),
        h(
          "small",
          {},
          line([
            (game.name || game.tournament) && listed(others),
            when(game.updated_at),
            myStanding(game),
            isOpen && t("aTurn", { time: duration(game.clock.turn_seconds) }),
            isOpen && game.rules.mode !== "standard" && t(`mode.${game.rules.mode}`),
            game.rated && t("rated"),
          ]),
        ),
      ),
    ),
  );
}

const PAGE = 30;

/** @param {GamesPath} path */
const firstPage = (path) =>
  /** @type {GamesPath} */ (`${path}${path.includes("?") ? "&" : "?"}limit=${PAGE}`);

/**
 * Read pages until more than `wanted` games are found, or there are no more. The number of pages is
 * limited, so it may find fewer if `keep` rejects nearly every game.
 * @param {Source} source @param {number} wanted @param {ReadPage} read
 */
async function gamesFrom({ path, keep = () => true, pages }, wanted, read) {
  const games = [];
  let left = pages ?? 2 + Math.floor(wanted / PAGE);
  for (let next = firstPage(path); next && games.length <= wanted && left--;) {
    const page = await read(next);
    games.push(...page.results.filter(keep));
    next = /** @type {GamesPath} */ (nextPath(page));
  }
  return games;
}

/**
 * Return a titled list of games, which is hidden while it is empty. Each refresh starts from the
 * first page and reads as far as the player has asked for, so no row is doubled or out of date.
 * @param {string} title @param {Source[]} sources @param {AbortSignal} signal
 * @param {{ wanted?: number, byActivity?: boolean, status?: (game: Game) => string | false }} options
 */
export function gameList(title, sources, signal, { wanted = 10, byActivity, status } = {}) {
  const list = h("ul.games");
  const more = button(t("more"), () => ((wanted += 10), refresh()));
  const element = panel(title, list, more);
  element.hidden = true;
  /** @type {string | undefined} */
  let drawn;

  /** @param {ReadPage} read @param {Promise<unknown>} [ready] what the rows have to wait for */
  async function refresh(read = (path) => get(path, signal), ready) {
    const found = await Promise.all(sources.map((source) => gamesFrom(source, wanted, read)));
    await ready;
    const games = [...new Map(found.flat().map((game) => [game.id, game])).values()];
    if (byActivity) games.sort((a, b) => Date.parse(b.updated_at) - Date.parse(a.updated_at));
    const shown = games.slice(0, wanted);
    more.hidden = games.length <= wanted;
    element.hidden = !shown.length;
    const contents = shown.map((game) => game.id + game.revision).join();
    if (contents !== drawn)
      fill(
        list,
        shown.map((game) => row(game, status?.(game) ?? false)),
      );
    drawn = contents;
    return shown;
  }

  return { element, refresh };
}

/** @param {AbortSignal} signal */
export const publicLists = (signal) => [
  gameList(t("openGames"), [{ path: "/games?joinable=true" }], signal, { wanted: 8 }),
  gameList(t("watchGames"), [{ path: "/games?status=active", keep: (game) => !game.you }], signal, {
    wanted: 8,
  }),
];
