import { h } from "../dom.js";
import { clearErrors, firstInvalid, showError, showProblem } from "./form-errors.js";

/** @param {string} label @param {Child} control @param {Child} [hint] */
export const field = (label, control, hint) =>
  h("div.field", {}, h("label", {}, h("span", {}, label), control), hint && h("small", {}, hint));

/** @param {string} label @param {Attributes<HTMLInputElement>} attributes @param {Child} [hint] */
export const input = (label, attributes, hint) => field(label, h("input", attributes), hint);

/** @param {string} label @param {string} [name] @param {unknown} [checked] */
export const checkbox = (label, name, checked) =>
  h("label.check", {}, h("input", { type: "checkbox", name, checked: Boolean(checked) }), label);

/**
 * @param {Attributes<HTMLSelectElement>} attributes @param {Choices} options
 * @param {string | number | null} [chosen]
 */
export const select = (attributes, options, chosen) =>
  h(
    "select",
    attributes,
    options.map(([value, text]) => h("option", { value, selected: value === chosen }, text)),
  );

/**
 * Return the options of a <select> for a range of numbers.
 * @param {{ min: number, max: number }} range
 */
export const between = ({ min, max }) =>
  Array.from({ length: max - min + 1 }, (_, n) => [min + n, min + n]);

/**
 * Return a few options side by side, of which one is chosen. They are radio buttons.
 * @param {string} legend @param {Attributes<HTMLInputElement>} attributes @param {Choices} options
 * @param {string | number | null} chosen @param {Child} [hint]
 */
export function choices(legend, attributes, options, chosen, hint) {
  /** @param {Choices[number]} option */
  const choice = ([value, text]) =>
    h(
      "label",
      {},
      h("input", { type: "radio", value, checked: value === chosen, ...attributes }),
      text,
    );
  const all = h("span.choices", {}, options.map(choice));
  return h("fieldset.field", {}, h("legend", {}, legend), all, hint && h("small", {}, hint));
}

/** Attributes for a button that is meant to be tapped several times in a row. */
export const REPEATS = { "data-repeats": true };

/**
 * Return a button that ignores further presses until `action` is done.
 * @param {string} text @param {(event: Event) => unknown} action @param {Attributes} attributes
 */
export function button(text, action, attributes = {}) {
  let busy = false;
  /** @param {Event} event */
  async function onclick(event) {
    if (busy) return;
    busy = true;
    try {
      await action(event);
    } finally {
      busy = false;
    }
  }
  return h("button", { type: "button", "data-key": text, onclick, ...attributes }, text);
}

/** @param {string} text @param {Attributes} attributes */
export const submit = (text, attributes = {}) =>
  h("button.primary", { "data-key": text, ...attributes }, text);

/** @param {string} title @param {...Child} children */
export const panel = (title, ...children) => h("section.panel", {}, h("h2", {}, title), children);

/** @param {string} title @param {...Child} children */
export const folded = (title, ...children) => h("details", {}, h("summary", {}, title), children);

/**
 * Return whether the player has changed this control since it was drawn.
 * @param {Control} control
 */
export function isEdited(control) {
  if (["checkbox", "radio"].includes(control.type))
    return control.checked !== control.defaultChecked;
  if (!control.options) return control.value !== control.defaultValue;
  const drawn = [...control.options].find((option) => option.defaultSelected) ?? control.options[0];
  return control.value !== drawn.value;
}

/** @param {Element} parent */
export const editedControls = (parent) =>
  /** @type {Control[]} */ ([
    ...parent.querySelectorAll("input[name], select[name], textarea[name]"),
  ]).filter(isEdited);

/**
 * Return a form that cannot be submitted twice at once, and shows each error beside its field.
 * `onSubmit` gets all its values, and the names of those that were edited. A control's `data-for`
 * lists the API's fields and error codes that are about it, apart from its own name.
 * @template [Values=Fields] @param {(values: Values, edited: Set<string>) => unknown} onSubmit
 * @param {...Child} children
 */
export function form(onSubmit, ...children) {
  const element = h("form", { novalidate: true, onsubmit }, children, h("div.form-error"));

  /** @param {SubmitEvent} event */
  async function onsubmit(event) {
    event.preventDefault();
    if (element.hasAttribute("aria-busy")) return;
    clearErrors(element);
    const invalid = firstInvalid(element);
    if (invalid) return showError(element, ...invalid);
    const values = Object.fromEntries(new FormData(element));
    const pressed = /** @type {HTMLButtonElement | null} */ (event.submitter);
    if (pressed?.name) values[pressed.name] = pressed.value;
    element.setAttribute("aria-busy", "true");
    try {
      const edited = new Set(editedControls(element).map(({ name }) => name));
      await onSubmit(/** @type {Values} */ (values), edited);
    } catch (error) {
      const problem = /** @type {Failure} */ (error);
      if (problem.name !== "AbortError") showProblem(element, problem);
    } finally {
      element.removeAttribute("aria-busy");
    }
  }

  return /** @type {Form} */ (element);
}
