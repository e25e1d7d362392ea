import { call, get } from "../api.js";
import { fill, h } from "../dom.js";
import { t } from "../i18n.js";
import { form, submit } from "../parts/forms.js";

/** Opening a link takes no seat by itself. */
export default async function joinPage({ root, signal, params: [id, code] }) {
  const open = () => location.replace(`#/games/${id}`);
  const visible = await get(`/games/${id}`, signal).catch(() => null);
  signal.throwIfAborted();
  if (visible) return open();
  const join = () => call("POST", `/games/${id}/join`, { code }).then(open);
  fill(
    root,
    h("section.panel.narrow", {}, h("h1", {}, t("youAreInvited")), form(join, submit(t("join")))),
  );
}
