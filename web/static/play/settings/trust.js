import { h } from "../dom.js";
import { dateTime, t } from "../i18n.js";
import { reword } from "../parts/form-errors.js";
import { button, field, form, input, select, submit } from "../parts/forms.js";
import { shareLink } from "../parts/share.js";
import { item, section } from "./sections.js";

const WHO = /** @type {const} */ (["anyone", "opponents", "nobody"]);

export const reach = section({
  title: "whoReachesMe",
  load: async (read) => ({
    invitations: (await read.get("/me")).invitations,
    blocks: await read.all("/me/blocks?limit=200"),
  }),
  state: ({ invitations, blocks: { length: count } }) => [
    t(`invitations.${invitations}`),
    count > 0 && ` · ${t("blockedCount", { count })}`,
  ],
  draw({ invitations, blocks }, save) {
    const choices = WHO.map((who) => [who, t(`invitations.${who}`)]);
    /** @param {string} name @returns {`/me/blocks/${string}`} */
    const path = (name) => `/me/blocks/${encodeURIComponent(name.trim())}`;
    /** @param {Fields} fields */
    const block = ({ player }) =>
      save("PUT", path(player)).catch(reword("not_found", t("noSuchPlayer")));
    /** @param {Schema["Block"]} block */
    const row = ({ player, at }) =>
      item(
        player,
        dateTime(at),
        button(t("unblock"), () => save("DELETE", path(player))),
      );
    const name = {
      name: "player",
      required: true,
      autocapitalize: "none",
      "data-for": "not_found username",
    };
    return [
      form(
        (fields, edited) => save("PATCH", "/me", edited.size ? fields : {}),
        field(t("whoMayInvite"), select({ name: "invitations" }, choices, invitations)),
        h("p", {}, submit(t("saveInvitations"))),
      ),
      h("ul.items", {}, blocks.map(row)),
      form(block, input(t("blockWhom"), name, t("blockHint")), h("button", {}, t("block"))),
    ];
  },
});

export const inviteCodes = section({
  title: "inviteCodes",
  load: (read) => read.all("/me/invite-codes"),
  draw(codes, save, created) {
    /** @param {Schema["InviteCode"]} inviteCode */
    const row = ({ id, uses_left, expires_at }) =>
      item(
        t("usesLeft", { count: uses_left }),
        t("goodUntil", { time: dateTime(expires_at) }),
        button(t("revoke"), () => save("DELETE", `/me/invite-codes/${id}`)),
      );
    const uses = Array.from({ length: 10 }, (_, n) => [n + 1, n + 1]);
    return [
      h("p", {}, t("inviteCodesHint")),
      h("ul.items", {}, codes.map(row)),
      created?.code &&
        shareLink(
          t("registerLink"),
          `${location.origin}/#/register/${created.code}`,
          t("shownOnce"),
        ),
      form(
        (fields) => save("POST", "/me/invite-codes", { uses: Number(fields.uses) }),
        field(t("forHowMany"), select({ name: "uses" }, uses)),
        submit(t("makeLink")),
      ),
    ];
  },
});
