// Registering and signing in. They are two forms, so that a typing error makes no account.

import { call, once } from "../api.js";
import { fill, h, toast } from "../dom.js";
import { t } from "../i18n.js";
import { service } from "../service.js";
import { register, signIn } from "../sign-in.js";
import { card } from "./cards.js";
import { reword } from "./form-errors.js";
import { button, folded, form, input, submit } from "./forms.js";
import { statusLine } from "./layout.js";
import { currentPassword, warnIfCommon } from "./passwords.js";

/** @type {Card[]} */
const SPREAD = ["3", "reverse", "5", "total21", "0"];

/** Return the heading above the forms. @param {string} title @param {...Child} children */
export function hero(title, ...children) {
  const cards = SPREAD.map((name) => card(name));
  const spread = h("div.spread", { "aria-hidden": "true" }, cards);
  return h("div.hero", {}, spread, h("h1", {}, title), children);
}

const NAME = {
  name: "username",
  autocomplete: "username",
  autocapitalize: "none",
  required: true,
  "data-for": "username_taken",
};

/** @param {Action} afterwards */
function signingIn(afterwards) {
  /** @param {Schema["TokenRequest"]} who */
  const enter = (who) => signIn(who).then(afterwards, reword("bad_credentials", t("wrongLogin")));
  /** @param {Fields} fields */
  async function reset({ who }) {
    await once("POST", "/password/reset", who.includes("@") ? { email: who } : { username: who });
    toast(t("resetSent"));
  }
  const who = { name: "who", required: true, "data-for": "email username" };
  const forgot = folded(
    t("forgot"),
    service.mail
      ? form(reset, input(t("nameOrEmail"), who, t("resetHint")), h("button", {}, t("sendReset")))
      : h("p", {}, t("askForAResetLink")),
  );
  forgot.open = location.hash === "#/forgot";
  return [
    form(
      enter,
      input(t(service.mail ? "usernameOrEmail" : "username"), NAME),
      currentPassword(),
      submit(t("signIn")),
    ),
    forgot,
  ];
}

/** @param {[string, Action][]} ways @param {string | false} [inviteCode] */
function registering(ways, inviteCode) {
  /** @param {Schema["Registration"] & { way?: string }} fields */
  async function enter({ way, ...who }) {
    await warnIfCommon(who.password);
    await register(who);
    return ways[Number(way ?? 0)][1]();
  }
  const password = {
    name: "password",
    type: "password",
    autocomplete: "new-password",
    required: true,
    "data-for": "common_password",
  };
  const code = {
    name: "invite_code",
    value: inviteCode,
    autocapitalize: "none",
    autocomplete: "off",
    "data-for": "registration_closed",
  };
  return form(
    enter,
    input(t("chooseUsername"), NAME),
    input(t("choosePassword"), password),
    service.mail &&
      input(t("recoveryAddress"), { name: "email", type: "email" }, t("recoveryHint")),
    service.registration === "invite" && input(t("inviteCode"), code, t("inviteCodeHint")),
    ways.map(([text], value) =>
      h(value ? "button" : "button.primary", { name: "way", value }, text),
    ),
  );
}

/**
 * Return the panel with the forms to register and to sign in. `ways` has a [label, next action]
 * pair for each button that registers. The first is the main button.
 * @param {Action} afterSignIn @param {[string, Action][]} ways
 * @param {string | false} [inviteCode]
 */
export function entrance(afterSignIn, ways, inviteCode) {
  const element = h("section.panel.entrance");
  /** @type {Record<"new" | "back", Child>} */
  const forms = { new: registering(ways, inviteCode), back: signingIn(afterSignIn) };
  if (service.registration === "closed") {
    fill(element, [forms.back, h("p.quiet", {}, t("registrationClosed"))]);
    return element;
  }
  /** @param {keyof typeof forms} shown */
  function show(shown) {
    /** @param {keyof typeof forms} name */
    const tab = (name) =>
      button(t(`entrance.${name}`), () => show(name), { "aria-pressed": String(name === shown) });
    fill(element, [h("p.tabs", {}, tab("new"), tab("back")), forms[shown]]);
  }
  if (inviteCode && service.registration === "invite")
    call("POST", "/invite-codes/check", { code: inviteCode }).then(({ usable }) => {
      if (usable) return;
      forms.new = statusLine(t("codeUsedUp"));
      if (element.querySelector("[name=invite_code]")) show("new");
    });
  // Only these pages start on the form to register. Others, such as links in mails, start on
  // signing in.
  const forNewcomers = /^(#\/?)?$|^#\/(join|register|enter)\//.test(location.hash);
  show(forNewcomers && !localStorage.getItem("has an account") ? "new" : "back");
  return element;
}
