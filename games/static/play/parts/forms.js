import { h } from "../dom.js";
import { explain } from "../i18n.js";

export const field = (label, control, hint) =>
  h("label.field", {}, h("span", {}, label), control, hint && h("small", {}, hint));

export const input = (label, attributes, hint) => field(label, h("input", attributes), hint);

export const checkbox = (label, name, checked) =>
  h("label.check", {}, h("input", { type: "checkbox", name, checked: Boolean(checked) }), label);

/** `options` is a list of [value, text]. */
export const select = (attributes, options, chosen) =>
  h(
    "select",
    attributes,
    options.map(([value, text]) => h("option", { value, selected: value === chosen }, text)),
  );

export const button = (text, onclick, attributes = {}) =>
  h("button", { type: "button", "data-key": text, onclick, ...attributes }, text);

export const submit = (text, attributes = {}) =>
  h("button.primary", { "data-key": text, ...attributes }, text);

export const panel = (title, ...children) => h("section.panel", {}, h("h2", {}, title), children);

/** A form that is sent once at a time, and shows what went wrong in place. */
export function form(onSubmit, ...children) {
  const error = h("p.error", { role: "alert" });
  let busy = false;
  const onsubmit = async (event) => {
    event.preventDefault();
    if (busy) return;
    busy = true;
    error.textContent = "";
    try {
      await onSubmit(Object.fromEntries(new FormData(event.target, event.submitter)));
    } catch (problem) {
      error.textContent = explain(problem);
    }
    busy = false;
  };
  return h("form", { onsubmit }, children, error);
}
