// Shows a form's errors beside their fields, in the language that the reader chose. The browser's
// own validation messages would be in the browser's language.

import { h, toast } from "../dom.js";
import { explain, t, tIfAny } from "../i18n.js";
import { must } from "../must.js";

let count = 0;

/** @param {HTMLFormElement} form */
export const controlsOf = (form) => /** @type {Control[]} */ ([...form.elements]);

/** @param {Element} form */
export function clearErrors(form) {
  form.querySelectorAll(".error").forEach((error) => error.remove());
  for (const control of form.querySelectorAll("[aria-invalid]")) {
    control.removeAttribute("aria-invalid");
    control.removeAttribute("aria-describedby");
  }
}

/**
 * Return the phrase that says what a control accepts, named by its `data-rule` or its name.
 * @param {Control} control
 */
const rule = (control) =>
  tIfAny(`invalid.${control.dataset.rule ?? control.name}`, control.dataset);

/**
 * Return the first control that fails its own validation, with a message, or else null.
 * @param {HTMLFormElement} form @returns {[Control, string] | null}
 */
export function firstInvalid(form) {
  /** @param {Control} each */
  const isBlank = (each) => each.required && each.type === "text" && !each.value.trim();
  const control = controlsOf(form).find(
    (each) => each.willValidate && (!each.validity.valid || isBlank(each)),
  );
  if (!control) return null;
  const { valueMissing, badInput, rangeOverflow, rangeUnderflow } = control.validity;
  if ((valueMissing && !badInput) || isBlank(control)) return [control, t("invalid.missing")];
  const { min, max } = control;
  const range = (rangeOverflow || rangeUnderflow) && t("invalid.range", { min, max });
  return [control, rule(control) || range || t("invalid.other")];
}

/** @param {HTMLFormElement} form @param {Failure} problem */
export function showProblem(form, problem) {
  /** @param {string} name */
  const about = (name) =>
    controlsOf(form).find((each) =>
      [each.name, ...(each.dataset.for ?? "").split(" ")].includes(name),
    );
  const name = problem.errors?.[0].field ?? problem.field ?? problem.code;
  const control = name ? about(name) : null;
  const specific = problem.said || (problem.errors && control && rule(control));
  const text = specific || explain(problem);
  if (form.isConnected) showError(form, control, text);
  else toast(text); // the page was drawn anew meanwhile
}

/** @param {Element} form @param {Control | null | undefined} control @param {string} text */
export function showError(form, control, text) {
  const error = h("p.error", { role: "alert", id: `error-${++count}` }, text);
  must(control?.closest(".field, li") ?? form.querySelector(".form-error")).append(error);
  for (let parent = error.parentElement; parent; parent = parent.parentElement)
    if (parent instanceof HTMLDetailsElement) parent.open = true;
  control?.setAttribute("aria-invalid", "true");
  control?.setAttribute("aria-describedby", error.id);
  control?.focus({ preventScroll: true });
  error.scrollIntoView({ block: "center" });
}

/**
 * Return a `.catch` handler that rethrows a problem, with `text` as its message if it has this
 * code.
 * @type {(code: ProblemCode, text: string) => (problem: Failure) => never}
 */
export const reword = (code, text) => (problem) => {
  throw problem.code === code ? Object.assign(problem, { said: text }) : problem;
};
