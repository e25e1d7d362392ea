// The settings. Each is folded up under a line that says how it stands, and the path can name one
// to open. What most players never use is on a page of its own, for developers.

import { fill, h } from "../dom.js";
import { t } from "../i18n.js";
import { must } from "../must.js";
import { button, panel } from "../parts/forms.js";
import { avatar, playerRow } from "../parts/player.js";
import { service } from "../service.js";
import { session } from "../session.js";
import { ownData, password, program } from "../settings/account.js";
import { connectedApps, ownApps } from "../settings/apps.js";
import { quietHours, vacation } from "../settings/breaks.js";
import { email } from "../settings/email.js";
import { notifications } from "../settings/notifications.js";
import { sections } from "../settings/sections.js";
import { tokens } from "../settings/tokens.js";
import { inviteCodes, reach } from "../settings/trust.js";
import { webhooks } from "../settings/webhooks.js";
import { signOut } from "../sign-in.js";

/** @param {AbortSignal} signal */
async function forDevelopers(signal) {
  const parts = await sections([webhooks, tokens, ownApps, program], signal);
  return [
    h("h1", {}, t("forDevelopers")),
    parts.map(({ title, box }) => panel(t(title), box)),
    h("p.aside", {}, h("a", { href: "#/settings" }, t("otherSettings"))),
  ];
}

/** @param {string} opened the title of the section to open @param {AbortSignal} signal */
async function forPlayers(opened, signal) {
  const codes = service.registration === "invite" ? [inviteCodes] : [];
  const list = [
    notifications,
    email,
    quietHours,
    vacation,
    reach,
    ...codes,
    connectedApps,
    password,
    ownData,
  ];
  const rows = (await sections(list, signal)).map(({ title, state, box }) =>
    h(
      "details",
      { open: title === opened },
      h("summary", {}, h("span", {}, t(title), " ", state)),
      box,
    ),
  );
  const { username } = must(session.get());
  const me = playerRow(
    avatar(username),
    t("signedInAs", { name: username }),
    h("a", { href: `#/players/${username}` }, t("myProfile")),
  );
  return [
    h("h1", {}, t("settings")),
    h(
      "section.panel.signed-in",
      {},
      me,
      button(t("signOut"), () => signOut("/")),
    ),
    h("section.panel.settings", {}, rows),
    h(
      "p.aside",
      {},
      h("a", { href: "#/settings/developers" }, t("forDevelopers")),
      h("small", {}, t("forDevelopers.hint")),
    ),
  ];
}

/** @param {PageContext} context */
export default async function settingsPage({ root, signal, params: [part] }) {
  const contents = await (part === "developers" ? forDevelopers(signal) : forPlayers(part, signal));
  fill(root, h("div.narrow", {}, contents));
  root.querySelector(".settings > [open]")?.scrollIntoView({ block: "nearest" });
}
