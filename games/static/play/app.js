// The frame and the router. A page is a function that fills <main> until its signal aborts.

import { session } from "./api.js";
import { fill, h, toast } from "./dom.js";
import { explain, language, t, updateCountdowns } from "./i18n.js";
import gamePage from "./pages/game.js";
import homePage from "./pages/home.js";
import joinPage from "./pages/join.js";
import newGamePage from "./pages/new-game.js";
import replayPage from "./pages/replay.js";
import rulesPage from "./pages/rules.js";
import settingsPage from "./pages/settings.js";
import welcomePage from "./pages/welcome.js";
import { loadRules } from "./parts/cards.js";

const signedIn = (page) => (context) => (session.get() ? page(context) : welcomePage(context));

const ROUTES = [
  [/^\/games\/([\w-]+)$/, gamePage],
  [/^\/games\/([\w-]+)\/replay$/, replayPage],
  [/^\/join\/([\w-]+)\/?(\w*)$/, signedIn(joinPage)],
  [/^\/new$/, signedIn(newGamePage)],
  [/^\/settings$/, signedIn(settingsPage)],
  [/^\/rules$/, rulesPage],
  [/^/, signedIn(homePage)],
];

const main = document.querySelector("main");
let leaving;

async function route() {
  const firstPage = !leaving;
  leaving?.abort();
  const { signal } = (leaving = new AbortController());
  const path = location.hash.slice(1);
  const [pattern, page] = ROUTES.find(([candidate]) => candidate.test(path));
  const root = h("div.page");
  drawFrame();
  main.replaceChildren(root);
  try {
    await loadRules();
    const context = { root, signal, path, params: pattern.exec(path).slice(1) };
    await page(context).catch((problem) => {
      // A link in a mail opens a private game, which is a 404 until one signs in.
      if (problem.code === "not_found" && !session.get()) return welcomePage(context);
      throw problem;
    });
  } catch (problem) {
    if (signal.aborted) return;
    const home = h("a.button", { href: "#/" }, t("games"));
    fill(root, h("section.panel.narrow", {}, h("h1", {}, explain(problem)), home));
  }
  if (!firstPage && !signal.aborted) main.focus({ preventScroll: true });
}

function drawFrame() {
  const other = language() === "nl" ? "en" : "nl";
  const switchLanguage = () => {
    localStorage.setItem("language", other);
    route();
  };
  document.documentElement.lang = language();
  document.title = "Super 5";
  fill(document.querySelector("header"), [
    h("a.brand", { href: "#/" }, h("img", { src: "/static/play/icon.svg", alt: "" }), "Super 5"),
    h(
      "nav",
      {},
      session.get() && h("a", { href: "#/" }, t("games")),
      h("a", { href: "#/rules" }, t("rules")),
      session.get() && h("a", { href: "#/settings" }, t("settings")),
      h(
        "button.plain",
        { lang: other, "aria-label": t("otherLanguage"), onclick: switchLanguage },
        other.toUpperCase(),
      ),
    ),
  ]);
  fill(document.querySelector("footer"), [t("unofficial"), " ", h("a", { href: "/docs" }, "API")]);
}

addEventListener("hashchange", () => {
  scrollTo(0, 0);
  route();
});
addEventListener("connection", ({ detail: online }) => {
  const banner = document.querySelector("#offline");
  const text = online ? "" : t("offline");
  if (banner.textContent !== text) banner.textContent = text;
});
// Whatever a button or a background refresh is refused with is shown here.
addEventListener("unhandledrejection", (event) => {
  if (typeof event.reason?.code === "string") toast(explain(event.reason));
  else if (event.reason?.name !== "AbortError") return;
  event.preventDefault();
});
route();
setInterval(updateCountdowns, 1000);
