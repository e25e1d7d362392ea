// The apps that this player has let in, and those that they have registered for others.

import { once } from "../api.js";
import { h } from "../dom.js";
import { dateTime, t } from "../i18n.js";
import { must } from "../must.js";
import { button, field, folded, form, input, submit } from "../parts/forms.js";
import { expiry, item, section } from "./sections.js";

const STRONGEST_FIRST = /** @type {const} */ (["play", "notify", "read"]);

/** @param {Schema["TokenInfo"][]} tokens @param {Save} save */
function connectedRow(tokens, save) {
  const [app, { created_at, expires_at }] = [must(tokens[0].app), tokens[0]];
  const scope = STRONGEST_FIRST.find((each) => tokens.some(({ scopes }) => scopes.includes(each)));
  /** @param {Failure} problem */
  const gone = (problem) => problem.code === "not_found" || Promise.reject(problem);
  async function disconnect() {
    await Promise.all(tokens.map(({ id }) => once("DELETE", `/tokens/${id}`).catch(gone)));
    await save("GET", "/tokens/current", undefined, t("apps.disconnected"));
  }
  const details = [
    t("apps.by", app),
    scope && t(`scope.${scope}`),
    dateTime(created_at),
    ...expiry(expires_at),
  ];
  return item(app.name, details.join(" · "), button(t("apps.disconnect"), disconnect));
}

/** @param {Schema["App"]} app @param {Save} save */
function ownRow({ client_id, name, redirect_uris }, save) {
  const remove = () =>
    confirm(t("apps.reallyDelete", { name })) && save("DELETE", `/apps/${client_id}`);
  const details = [`client_id ${client_id}`, ...redirect_uris].join(" · ");
  return item(name, details, button(t("apps.delete"), remove));
}

export const connectedApps = section({
  title: "apps",
  async load(read) {
    const tokens = await read.all("/tokens");
    const ids = new Set(tokens.flatMap(({ app }) => app?.client_id ?? []));
    return [...ids].map((id) => tokens.filter(({ app }) => app?.client_id === id));
  },
  state: (connected) => connected.map(([{ app }]) => app?.name).join(", ") || t("none"),
  draw: (connected, save) =>
    connected.length
      ? h(
          "ul.items",
          {},
          connected.map((each) => connectedRow(each, save)),
        )
      : h("p.quiet", {}, t("apps.none")),
});

export const ownApps = section({
  title: "apps.own",
  load: (read) => read.all("/apps"),
  draw(own, save) {
    /** @param {Fields} fields */
    const register = ({ name, redirect_uris }) =>
      save("POST", "/apps", { name, redirect_uris: redirect_uris.split(/\s+/).filter(Boolean) });
    const addresses = {
      name: "redirect_uris",
      rows: 2,
      "data-rule": "redirectUris",
      "data-for": Array.from({ length: 10 }, (_, n) => `redirect_uris.${n}`).join(" "),
    };
    return [
      h(
        "ul.items",
        {},
        own.map((app) => ownRow(app, save)),
      ),
      folded(
        t("apps.add"),
        form(
          register,
          input(t("apps.name"), { name: "name", required: true, maxlength: 60 }),
          field(t("apps.redirectUris"), h("textarea", addresses), t("apps.redirectUrisHint")),
          submit(t("apps.register")),
        ),
      ),
    ];
  },
});
