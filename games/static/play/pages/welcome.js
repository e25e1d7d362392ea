import { call, createGame, get, once, session } from "../api.js";
import { fill, go, h, toast } from "../dom.js";
import { t } from "../i18n.js";
import { card } from "../parts/cards.js";
import { form, input, submit } from "../parts/forms.js";
import { publicLists } from "../parts/game-list.js";

export async function playABot(level = "steady") {
  go(`/games/${(await createGame({ players: 2, bots: [level] })).id}`);
}

const signIn = (who) => once("POST", "/tokens", { ...who, name: "Browser" });

/** Enter submits as "register", so someone who is returning gets signed in instead. */
async function register(who) {
  try {
    const { token } = await once("POST", "/players", who);
    session.set({ token });
    return { token, id: (await get("/tokens")).results[0].id, isNew: true };
  } catch (problem) {
    if (problem.code !== "username_taken") throw problem;
    return signIn(who).catch(() => Promise.reject(problem));
  }
}

export default async function welcomePage({ root, signal, path, params }) {
  const invited = path.startsWith("/join/");

  async function enter({ then, ...who }) {
    const { token, id, isNew } = await (then === "signIn" ? signIn : register)(who);
    session.set({ token, id });
    session.set({ token, id, username: (await get("/me")).username });
    if (then === "play" && isNew) return playABot();
    if (invited && then === "register") {
      const [game, code] = params;
      const joined = await call("POST", `/games/${game}/join`, { code }).catch(() => null);
      if (joined) return go(`/games/${game}`);
    }
    dispatchEvent(new Event("hashchange"));
  }

  async function reset({ who }) {
    await once("POST", "/password/reset", who.includes("@") ? { email: who } : { username: who });
    toast(t("resetSent"));
  }

  const choice = (text, value) => h("button", { name: "then", value }, text);
  const name = {
    name: "username",
    autocomplete: "username",
    autocapitalize: "none",
    pattern: "\\s*[\\w\\-]{3,30}\\s*",
  };
  const password = {
    name: "password",
    type: "password",
    autocomplete: "current-password",
    minlength: 8,
  };
  const lists = h("div.lists");
  fill(root, [
    h(
      "div.welcome",
      {},
      h(
        "div.hero",
        {},
        h(
          "div.spread",
          { "aria-hidden": "true" },
          ["3", "reverse", "5", "total21", "0"].map((name) => card(name)),
        ),
        h("h1", {}, t(invited ? "youAreInvited" : "tagline")),
        h("p", {}, t("pitch")),
      ),
      h(
        "section.panel",
        {},
        form(
          enter,
          input(t("username"), { ...name, required: true }, t("usernameHint")),
          input(t("password"), { ...password, required: true }, t("passwordHint")),
          submit(t(invited ? "registerAndJoin" : "registerAndPlay"), {
            name: "then",
            value: invited ? "register" : "play",
          }),
          h(
            "p.row",
            {},
            choice(t("signIn"), "signIn"),
            !invited && choice(t("justRegister"), "register"),
          ),
        ),
        h(
          "details",
          {},
          h("summary", {}, t("forgot")),
          form(
            reset,
            input(t("nameOrEmail"), { name: "who", required: true }),
            h("button", {}, t("sendReset")),
          ),
        ),
      ),
    ),
    lists,
  ]);
  if (!invited) fill(lists, await publicLists(signal));
}
