import { h } from "../dom.js";
import { dateTime, t } from "../i18n.js";
import { button, field, folded, form, input, select, submit } from "../parts/forms.js";
import { currentPassword } from "../parts/passwords.js";
import { session } from "../session.js";
import { item } from "./sections.js";

const SCOPES = ["play", "read", "account"];

export const tokens = {
  title: "tokens",
  load: (read) => read.all("/tokens"),
  draw(list, save, created) {
    const row = ({ id, name, scopes, created_at }) =>
      item(
        id === session.get().id ? t("thisBrowser") : name || t("unnamed"),
        [...scopes.map((scope) => t(`scope.${scope}`)), dateTime(created_at)].join(" · "),
        id !== session.get().id && button(t("revoke"), () => save("DELETE", `/tokens/${id}`)),
      );
    const create = ({ name, scope, password }) =>
      save("POST", "/tokens", {
        username: session.get().username,
        password,
        name,
        scopes: [scope],
      });
    const scopes = SCOPES.map((scope) => [scope, t(`scope.${scope}`)]);
    return [
      h("ul.items", {}, list.map(row)),
      created?.token &&
        input(t("newToken"), { readonly: true, value: created.token }, t("shownOnce")),
      folded(
        t("addToken"),
        form(
          create,
          input(t("tokenName"), { name: "name", required: true, maxlength: 100 }),
          field(t("tokenMay"), select({ name: "scope" }, scopes)),
          currentPassword(),
          submit(t("createToken")),
        ),
      ),
    ];
  },
};
