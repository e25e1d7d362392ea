import { once, Problem } from "../api.js";
import { h, toast } from "../dom.js";
import { t } from "../i18n.js";
import { button, checkbox, form, input, submit } from "../parts/forms.js";
import { currentPassword } from "../parts/passwords.js";
import { service } from "../service.js";
import { section } from "./sections.js";

/**
 * A server that sends no mail has no use for an address, but one that it stores can be removed.
 * @param {Schema["Account"]} me @param {Parameters<Parameters<typeof section>[0]["draw"]>[1]} save
 */
function withoutMail(me, save) {
  const address = me.email || me.recovery_email;
  /** @param {Fields} fields */
  const remove = ({ password }) => save("PATCH", "/me", { email: null, password });
  return h(
    "div",
    {},
    h("p", {}, t("noMailHere")),
    address && form(remove, currentPassword(), submit(t("removeAddress", { address }))),
  );
}

export const email = section({
  title: "email",
  load: (read) => read.get("/me"),
  state: ({ email, email_confirmed }) =>
    !email
      ? t("none")
      : email_confirmed || !service.mail
        ? email
        : t("notConfirmed", { address: email }),
  draw(me, save) {
    if (!service.mail) return withoutMail(me, save);
    const offered = /** @type {(keyof Schema["EmailPreferences"])[]} */ (
      Object.keys(me.email_preferences)
    );
    const kinds = offered.filter((kind) => t(`mail.${kind}`));
    /**
     * Save only what was edited here, since another tab may have changed the rest.
     * @param {Fields} fields @param {Set<string>} edited
     */
    function send(fields, edited) {
      const chosen = kinds.filter((kind) => edited.has(kind)).map((kind) => [kind, kind in fields]);
      // A new address needs the password, or it would not receive links to reset the password.
      if (edited.has("email") && fields.email && !fields.password)
        throw new Problem({ code: "password_needed" });
      // If the password is filled in, send the address that is shown, even if it was not edited.
      const password = fields.password && { password: fields.password };
      const address = (edited.has("email") || password) && { email: fields.email, ...password };
      return save("PATCH", "/me", { ...address, email_preferences: Object.fromEntries(chosen) });
    }
    const resend = () => once("POST", "/me/email/confirmation").then(() => toast(t("unconfirmed")));
    const address = { name: "email", type: "email", autocomplete: "email", value: me.email };
    const proof = {
      name: "password",
      type: "password",
      autocomplete: "off",
      "data-for": "bad_credentials password_needed",
    };
    return form(
      send,
      input(
        t("emailAddress"),
        address,
        me.email && !me.email_refused && t(me.email_confirmed ? "confirmed" : "unconfirmed"),
      ),
      me.email_refused && h("p.note", {}, t("addressRefused")),
      input(
        t("passwordForRecovery"),
        proof,
        me.recovery_email ? t("resetsGoTo", { address: me.recovery_email }) : t("noRecovery"),
      ),
      kinds.map((kind) => checkbox(t(`mail.${kind}`), kind, me.email_preferences[kind])),
      h(
        "p.row",
        {},
        submit(t("saveEmail")),
        me.email && !me.email_confirmed && button(t("resend"), resend),
      ),
    );
  },
});
