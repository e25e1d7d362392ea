// Keeps what is filled in on a page's forms when the page is redrawn in another language.

import { controlsOf } from "./form-errors.js";
import { isEdited } from "./forms.js";

/** @param {HTMLFormElement} [form] */
const controls = (form) => (form ? controlsOf(form) : []).filter((control) => control.name);

/**
 * Record the edited controls, and return a function that fills them in again after a redraw.
 * @param {Element} parent
 */
export function rememberForms(parent) {
  /** @type {<T extends "details" | "form">(tag: T) => HTMLElementTagNameMap[T][]} */
  const all = (tag) => [...parent.querySelectorAll(tag)];
  const opened = all("details").map((details) => details.open);
  const filled = all("form").map((form) =>
    controls(form)
      .filter((control) => control.tagName !== "BUTTON" && isEdited(control))
      .map(({ name, value, checked }) => ({ name, value, checked })),
  );
  return () => {
    all("details").forEach((details, index) => (details.open = opened[index]));
    filled.forEach((edits, index) => {
      for (const { name, ...state } of edits) {
        // Looked up one by one, because filling in one control can bring out another.
        const control = controls(all("form")[index]).find(
          (each) => each.name === name && (each.type !== "radio" || each.value === state.value),
        );
        if (!control) continue;
        Object.assign(control, state);
        control.dispatchEvent(new Event("change", { bubbles: true }));
      }
    });
  };
}
