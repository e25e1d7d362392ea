// The entry point, which draws the header and footer, and the page that the URL names.

import { get, once } from "./api.js";
import { badge, recount, setTitle, startedLine, watchForTurns } from "./attention.js";
import { dropOldToast, fill, h, toast } from "./dom.js";
import { explain, language, loadWords, t, tIfAny, updateCountdowns } from "./i18n.js";
import { keepFresh } from "./live.js";
import { must } from "./must.js";
import { loadRules } from "./parts/cards.js";
import { rememberForms } from "./parts/form-memory.js";
import { button } from "./parts/forms.js";
import { installServiceWorker, renewPush } from "./push.js";
import { pageAt, PAGES } from "./routes.js";
import "./second-tap.js";
import { loadService } from "./service.js";
import { session } from "./session.js";
import { revokeOldTokens, signOut } from "./sign-in.js";
import { loadOrReload, lookForUpgrade, outdated } from "./upgrade.js";

const main = must(document.querySelector("main"));
/** @type {AbortController | undefined} */
let leaving;
let online = true;
let renamed = false;

/** Stop the current page, and draw the one that the URL's hash names. */
async function route() {
  const firstPage = !leaving;
  leaving?.abort();
  const { signal } = (leaving = new AbortController());
  // A link that was pasted from a sentence may have its punctuation after it.
  const path = location.hash.slice(1).replace(/[.,;:!?)]+$/, "");
  const { name, params } = pageAt(path);
  const root = h("div.page");
  main.replaceChildren(root);
  // A game is asked for while its page's code, the words and the rules are still on their way.
  const game = name === "game" ? get(`/games/${params[0]}`, signal) : undefined;
  game?.catch(() => {}); // The page deals with a failure.
  /** @param {() => Promise<{ default: Page }>} load */
  const fetchPage = (load) => loadOrReload(load(), signal);
  /** @param {{ default: Page }} module */
  const draw = ({ default: page }) => signal.aborted || page({ root, signal, path, params, game });
  try {
    const frame = loadOrReload(loadWords(), signal).then(() => signal.aborted || drawFrame());
    const [page] = await Promise.all([fetchPage(PAGES[name]), frame, loadRules(), loadService()]);
    await Promise.resolve(draw(page)).catch(async (problem) => {
      // A link in a mail opens a private game, which is a 404 until one signs in.
      const needsAnAccount = problem.code === "not_found" || problem.code === "not_authenticated";
      if (!needsAnAccount || session.get() || name === "enter") throw problem;
      return draw(await fetchPage(PAGES.welcome));
    });
  } catch (problem) {
    if (signal.aborted) return;
    const ways = [
      h("a.button", { href: "#/" }, t("games")),
      button(t("tryAgain"), () => location.reload()),
    ];
    const { said, code } = /** @type {Failure} */ (problem);
    const notMine = (name === "game" || name === "tournament") && code === "not_found" && said;
    if (notMine) ways.push(button(t("switchAccount"), () => signOut(path)));
    const words = notMine
      ? [h("h1", {}, t("notYours")), h("p", {}, said)]
      : h("h1", {}, explain(problem));
    fill(root, h("section.panel.narrow", {}, words, h("p.row", {}, ways)));
  }
  recount();
  if (!firstPage && !signal.aborted) main.focus({ preventScroll: true });
}

/** @param {Language} code */
async function switchLanguage(code) {
  if (!online) return toast(t("offline")); // The other language may still have to be fetched.
  if (main.querySelector("[data-secret]") && !confirm(t("secretWillGo"))) return;
  const restore = rememberForms(main);
  localStorage.setItem("language", code);
  await route();
  restore();
}

function drawFrame() {
  const other = language() === "nl" ? "en" : "nl";
  document.documentElement.lang = language();
  setTitle("Super 5");
  fill(must(document.querySelector("header")), [
    h(
      "a.brand",
      { href: "#/" },
      h("img", { src: new URL("icon.svg", import.meta.url).href, alt: "" }),
      h("span", {}, "Super 5"),
    ),
    h(
      "nav",
      {},
      session.get() && h("a", { href: "#/" }, t("games"), badge),
      h("a", { href: "#/tournaments" }, t("tournaments")),
      h("a.wide-only", { href: "#/rules" }, t("rules")),
      session.get()
        ? h("a", { href: "#/settings" }, t("settings"))
        : h("a", { href: "#/sign-in" }, t("signIn")),
      h(
        "button.plain",
        { lang: other, "aria-label": t("otherLanguage"), onclick: () => switchLanguage(other) },
        other.toUpperCase(),
      ),
    ),
    startedLine,
  ]);
  fill(must(document.querySelector("footer")), [
    t("unofficial"),
    " ",
    h("a", { href: "/docs" }, "API"),
    " · ",
    h("a", { href: "#/leaderboard" }, t("leaderboard")),
    " · ",
    h("a", { href: "#/rules" }, t("howToPlay")),
  ]);
  drawWarning();
}

function drawWarning() {
  const code = session.endedBecause();
  const offline = !online && t(session.get() ? "offlineSignedIn" : "offline");
  const newName = renamed && session.get() && t("renamed", { name: session.get()?.username });
  const text = offline || (code && tIfAny(`signedOut.${code}`)) || newName || "";
  const banner = must(document.querySelector("#warning"));
  if (banner.textContent !== text) banner.textContent = text;
}

/**
 * Check that the session is still valid and that the server can be reached. A page that makes no
 * requests of its own would otherwise never notice a revoked token or a lost connection.
 */
function checkSession() {
  if (session.catchUp()) return;
  revokeOldTokens();
  const asked = session.get();
  if (asked)
    once("GET", "/me").then(
      (me) => asked === session.get() && followRename(me),
      () => {},
    );
  else if (!online) once("GET", "/service").catch(() => {});
}

/**
 * If the account has been renamed, update the session and show the new name. A player without an
 * email address has no other way to learn the name that they must sign in with.
 * @param {Schema["Account"]} account
 */
function followRename({ username }) {
  const current = must(session.get());
  if (current.username === username) return;
  session.start({ ...current, username });
  renamed = true;
  route();
}

/** @param {boolean} reached */
function setOnline(reached) {
  online = reached;
  drawWarning();
}

addEventListener("hashchange", () => {
  if (outdated) return location.reload();
  dropOldToast();
  scrollTo(0, 0);
  route();
  checkSession();
});
addEventListener("pointerdown", () => toast(""));
addEventListener("session", route);
addEventListener("storage", () => session.catchUp());
addEventListener("connection", (event) => setOnline(event.detail));
addEventListener("offline", () => setOnline(false));
// Show a toast for any Problem that a button or a background refresh did not handle.
addEventListener("unhandledrejection", (event) => {
  const { code, name } = event.reason ?? {};
  if (typeof code !== "string" && name !== "AbortError") return;
  if (typeof code === "string" && !session.endedBecause()) toast(explain(event.reason));
  event.preventDefault();
});
route();
checkSession();
watchForTurns();
// The client works without push, and the settings say when it is off.
Promise.all([installServiceWorker(), loadService()])
  .then(renewPush)
  .catch(() => {});
const { signal: forever } = new AbortController();
keepFresh(checkSession, forever, 30_000);
keepFresh(lookForUpgrade, forever, 60_000);
setInterval(updateCountdowns, 1000);
