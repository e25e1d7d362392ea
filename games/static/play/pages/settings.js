import { all, get, once, session } from "../api.js";
import { fill, go, h, toast } from "../dom.js";
import { dateTime, duration, t } from "../i18n.js";
import { button, checkbox, field, form, input, panel, select, submit } from "../parts/forms.js";

const MAILS = ["turn", "reminder", "result"];
const SCOPES = ["play", "read", "account"];

/** A panel that draws itself anew from `path`, after each `save`. */
async function section(title, load, contents) {
  const box = h("div");
  const draw = async (extra) => fill(box, contents(await load(), save, extra), "button");
  async function save(method, path, body) {
    await draw(await once(method, path, body));
    toast(t("saved"));
  }
  await draw();
  return panel(title, box);
}

function quietHours(me, save) {
  const local = Intl.DateTimeFormat().resolvedOptions().timeZone;
  const chosen = me.time_zone === "UTC" && !me.quiet_hours ? local : me.time_zone;
  const zones = [...new Set([chosen, "UTC", ...Intl.supportedValuesOf("timeZone")])].sort();
  const time = (name, fallback) =>
    input(t(name), {
      name,
      type: "time",
      required: true,
      value: me.quiet_hours?.[name] ?? fallback,
    });
  return form(
    ({ time_zone, on, from, to }) =>
      save("PATCH", "/me", { time_zone, quiet_hours: on ? { from, to } : null }),
    checkbox(t("quietOn"), "on", me.quiet_hours),
    h("div.fields", {}, time("from", "23:00"), time("to", "08:00")),
    field(
      t("timeZone"),
      select(
        { name: "time_zone" },
        zones.map((zone) => [zone, zone]),
        chosen,
      ),
      t("quietHint"),
    ),
    submit(t("saveQuiet")),
  );
}

const vacation = ({ until, seconds_left }, save) =>
  form(
    ({ back }) =>
      save("PUT", "/me/vacation", { until: new Date(`${back}T23:59:59`).toISOString() }),
    h("p", {}, until ? t("awayUntil", { time: dateTime(until) }) : t("vacationHint")),
    input(
      t("lastDayAway"),
      { name: "back", type: "date", required: true },
      t("vacationLeft", { time: duration(seconds_left) }),
    ),
    h(
      "p.row",
      {},
      submit(t("startVacation")),
      until && button(t("comeBack"), () => save("DELETE", "/me/vacation")),
    ),
  );

function email(me, save) {
  const preferences = (fields) =>
    Object.fromEntries(MAILS.map((kind) => [kind, Boolean(fields[kind])]));
  const resend = () => once("POST", "/me/email/confirmation").then(() => toast(t("unconfirmed")));
  const state = me.email && t(me.email_confirmed ? "confirmed" : "unconfirmed");
  return form(
    (fields) =>
      save("PATCH", "/me", { email: fields.email, email_preferences: preferences(fields) }),
    input(
      t("emailAddress"),
      { name: "email", type: "email", autocomplete: "email", value: me.email },
      state,
    ),
    MAILS.map((kind) => checkbox(t(`mail.${kind}`), kind, me.email_preferences[kind])),
    h(
      "p.row",
      {},
      submit(t("saveEmail")),
      me.email && !me.email_confirmed && button(t("resend"), resend),
    ),
  );
}

function tokens(list, save, created) {
  const row = ({ id, name, scopes, created_at }) =>
    h(
      "li",
      {},
      h(
        "span",
        {},
        id === session.get().id ? t("thisBrowser") : name || t("unnamed"),
        h("small", {}, `${scopes.join(", ")} · ${dateTime(created_at)}`),
      ),
      id !== session.get().id && button(t("revoke"), () => save("DELETE", `/tokens/${id}`)),
    );
  return [
    h("ul.tokens", {}, list.map(row)),
    created?.token &&
      input(t("newToken"), { readonly: true, value: created.token }, t("shownOnce")),
    form(
      ({ name, scope, password }) =>
        save("POST", "/tokens", {
          username: session.get().username,
          password,
          name,
          scopes: [scope],
        }),
      h(
        "div.fields",
        {},
        input(t("tokenName"), { name: "name", required: true, maxlength: 100 }),
        field(
          t("tokenMay"),
          select(
            { name: "scope" },
            SCOPES.map((scope) => [scope, t(`scope.${scope}`)]),
          ),
        ),
      ),
      currentPassword(),
      submit(t("createToken")),
    ),
  ];
}

const currentPassword = () =>
  input(t("password"), {
    name: "password",
    type: "password",
    autocomplete: "current-password",
    required: true,
  });

function account() {
  const leave = () => {
    go("/");
    session.end();
  };
  async function download() {
    const file = new Blob([
      JSON.stringify(await once("GET", "/me/export", undefined, { seconds: 120 })),
    ]);
    h("a", { href: URL.createObjectURL(file), download: "super5.json" }).click();
  }
  const fresh = {
    name: "new_password",
    type: "password",
    autocomplete: "new-password",
    minlength: 8,
    required: true,
  };
  const folded = (title, ...children) => h("details", {}, h("summary", {}, title), children);
  const change = (fields) => once("POST", "/me/password", fields).then(() => toast(t("saved")));
  const erase = (fields) => once("DELETE", "/me", fields).then(leave);
  const signOut = () => once("DELETE", `/tokens/${session.get().id}`).finally(leave);
  return panel(
    t("account"),
    h("p.row", {}, button(t("signOut"), signOut), button(t("download"), download)),
    folded(
      t("changePassword"),
      form(change, currentPassword(), input(t("newPassword"), fresh), submit(t("changePassword"))),
    ),
    folded(
      t("deleteAccount"),
      form(erase, h("p", {}, t("deleteHint")), currentPassword(), submit(t("deleteAccount"))),
    ),
  );
}

export default async function settingsPage({ root, signal }) {
  const me = () => get("/me", signal);
  const panels = await Promise.all([
    section(t("quietHours"), me, quietHours),
    section(t("vacation"), () => get("/me/vacation", signal), vacation),
    section(t("email"), me, email),
    section(t("tokens"), () => all("/tokens", signal), tokens),
  ]);
  fill(root, [h("h1", {}, t("settings")), h("div.panels", {}, panels, account())]);
}
