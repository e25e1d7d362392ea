// Which page a path leads to. A page is a function that fills <main>, and keeps it up to date until
// its signal aborts. Its code is fetched when it is first opened.

import { must } from "./must.js";
import { session } from "./session.js";

export const PAGES = {
  enter: () => import("./pages/enter.js"),
  game: () => import("./pages/game.js"),
  home: () => import("./pages/home.js"),
  join: () => import("./pages/join.js"),
  leaderboard: () => import("./pages/leaderboard.js"),
  newGame: () => import("./pages/new-game.js"),
  newTournament: () => import("./pages/new-tournament.js"),
  player: () => import("./pages/player.js"),
  replay: () => import("./pages/replay.js"),
  rules: () => import("./pages/rules.js"),
  settings: () => import("./pages/settings.js"),
  tournament: () => import("./pages/tournament.js"),
  tournaments: () => import("./pages/tournaments.js"),
  welcome: () => import("./pages/welcome.js"),
};

/** @type {[RegExp, keyof typeof PAGES, "signed in"?][]} */
const ROUTES = [
  [/^\/games\/([\w-]+)$/, "game"],
  [/^\/games\/([\w-]+)\/(play|rank)$/, "game", "signed in"], // the links in mails
  [/^\/games\/([\w-]+)\/replay\/?(\d*)$/, "replay"],
  [/^\/join\/([\w-]+)\/?(\w*)\/?(\w*)$/, "join"],
  [/^\/players\/([\w.-]+)\/?([\w-]*)$/, "player"],
  [/^\/leaderboard(\/programs)?$/, "leaderboard"],
  [/^\/tournaments$/, "tournaments"],
  [/^\/tournaments\/new\/?([\w-]*)$/, "newTournament", "signed in"],
  [/^\/tournaments\/([\w-]+)\/?(\w*)$/, "tournament"],
  [/^\/enter\/([\w-]+)\/?(\w*)\/?(\w*)$/, "enter"],
  [/^\/(new|find|bots)\/?([\w.-]*)$/, "newGame", "signed in"],
  [/^\/settings\/?(\w*)$/, "settings", "signed in"],
  [/^\/rules$/, "rules"],
  [/^\/(?:register\/(\w+)|sign-in|forgot)$/, "welcome"],
  [/^/, "home", "signed in"],
];

/** Return the name of the page to show, and the parts of the path. @param {string} path */
export function pageAt(path) {
  const [pattern, name, who] = must(ROUTES.find(([candidate]) => candidate.test(path)));
  // If the service has ended the session, the player could mistake the spectator's view of a game
  // for their own.
  const mustSignIn = who ? !session.get() : name === "game" && session.endedBecause();
  const params = must(pattern.exec(path)).slice(1);
  return { name: mustSignIn ? /** @type {const} */ ("welcome") : name, params };
}
