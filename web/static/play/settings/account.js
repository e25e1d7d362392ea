import { once, problemIn, Problem, request } from "../api.js";
import { go, h, toast } from "../dom.js";
import { t } from "../i18n.js";
import { must } from "../must.js";
import { button, folded, form, input, submit } from "../parts/forms.js";
import { currentPassword, warnIfCommon } from "../parts/passwords.js";
import { session } from "../session.js";
import { section } from "./sections.js";

/**
 * Download the account's data as a file. It can be large, so it is never parsed. A download that
 * was cut short is recognised by its missing closing brackets.
 */
async function download() {
  const { token } = must(session.get());
  const cutShort = () => Promise.reject(new Problem({ code: "unavailable" }));
  const response = await request("/me/export", { token }).catch(cutShort);
  if (!response.ok) throw problemIn(await response.json().catch(cutShort), token);
  const file = await response.blob().catch(cutShort);
  if (!/"admin_actions":\[.*\]}$/.test(await file.slice(-20_000).text())) await cutShort();
  h("a", { href: URL.createObjectURL(file), download: "super5.json" }).click();
}

/** @param {Schema["PasswordCheck"]} fields */
async function erase(fields) {
  await once("DELETE", "/me", fields);
  go("/");
  session.end();
  toast(t("accountDeleted"));
}

export const password = section({
  title: "password",
  load: async () => null,
  draw(_, save) {
    /** @param {Schema["PasswordChange"]} fields */
    async function change(fields) {
      await warnIfCommon(fields.new_password);
      await save("POST", "/me/password", fields, t("passwordChanged"));
    }
    const fresh = {
      name: "new_password",
      type: "password",
      autocomplete: "new-password",
      required: true,
      "data-for": "common_password",
      "data-rule": "password",
    };
    return form(
      change,
      currentPassword(),
      input(t("newPassword"), fresh),
      submit(t("changePassword")),
    );
  },
});

export const ownData = section({
  title: "ownData",
  load: async () => null,
  state: () => t("ownData.hint"),
  draw: () => [
    h("p", {}, button(t("download"), download)),
    folded(
      t("deleteAccount"),
      form(
        erase,
        h("p", {}, t("deleteHint")),
        currentPassword(),
        h("button.danger", {}, t("deleteAccount")),
      ),
    ),
  ],
});

export const program = section({
  title: "program.title",
  load: async (read) => (await read.get("/me")).bot,
  draw: (bot, save) =>
    bot
      ? h("p", {}, t("program.is"))
      : folded(
          t("program.mark"),
          form(
            (fields) => save("PATCH", "/me", { ...fields, bot: true }),
            h("p", {}, t("program.hint")),
            currentPassword(),
            h("button.danger", {}, t("program.mark")),
          ),
        ),
});
