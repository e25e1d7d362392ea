import { h, toast } from "../dom.js";
import { t } from "../i18n.js";
import { button, field } from "./forms.js";

/** Return a read-only box, and a function that copies it. @param {Attributes} attributes */
function copyable(attributes) {
  const box = h("input", { readonly: true, onfocus: () => box.select(), ...attributes });
  async function copy() {
    box.select();
    // The clipboard API exists only over HTTPS.
    await (navigator.clipboard?.writeText(box.value) ?? document.execCommand("copy"));
    toast(t("copied"));
  }
  return { box, copy };
}

/**
 * Return a link in a box, with buttons to copy and to share it.
 * @param {string} label @param {string} link @param {string} [hint]
 */
export function shareLink(label, link, hint) {
  const { box, copy } = copyable({ value: link, "data-key": "link" });
  const main = { class: "primary" };
  const share =
    "share" in navigator && button(t("share"), () => navigator.share({ url: link }), main);
  return [
    h("p.row.even", {}, share, button(t("copy"), copy, share ? {} : main)),
    field(label, box, hint),
  ];
}

/**
 * Return a secret that is shown only once, with a button to copy it.
 * @param {string} label @param {string | undefined} value
 */
export function shownOnce(label, value) {
  const { box, copy } = copyable({ value, "data-unsaved": true, "data-secret": true });
  return [
    field(label, box, t("shownOnce")),
    h("p", {}, button(t("copySecret"), copy, { class: "primary" })),
  ];
}
