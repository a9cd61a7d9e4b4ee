/**
 * Chooses the widgets that are on stage with a screen. They all stay where they are on the page,
 * and so stay live; css/9-present.css hides those without `data-on-stage`.
 */

import { mainButtonOf } from "./clicker.js";
import { allOnPage, comesBefore, screensOnPage, WIDGET } from "./screens.js";

/** @typedef {import("./screens.js").Screen} Screen */

const BOX = ".tg-widget-editor";
const ALWAYS_SHOWN = ".tg-widget-toolbar, .tg-widget-progress";
const OPTIONS = ".tg-widget-controls, .tg-widget-upload";
const FOLDED_OPTIONS = ".tg-layout-options";
export const TEXT_FIELD = "textarea, input:not([type]), input[type=text], input[type=search]";

/** Tell whether a widget comes before a screen, or is the last of those in its place. @param {Element} widget @param {Screen} screen */
const leadsTo = (widget, { element }) => widget === element || comesBefore(widget, element);

/**
 * Give a widget's part on the stage, or null if it has none.
 * @param {Screen} screen @param {boolean} withOptions @returns {(widget: HTMLElement) => string | null}
 */
function rolesFor(screen, withOptions) {
  const screens = screensOnPage();
  // A field that holds the whole input of the pictures after it in its section takes the box's place.
  const ownField = allOnPage(`${WIDGET}:has([data-replaces-box])`).findLast(
    (widget) => leadsTo(widget, screen) && widget.parentElement?.contains(screen.element),
  );
  const mainButton = mainButtonOf(screen);
  return (widget) => {
    if (widget === ownField) return "field";
    if (screen.instead?.includes(widget)) return "instead";
    if (!screen.instead && widget.contains(screen.element)) return "screen";
    if (widget.matches(BOX)) {
      const isIgnored = ownField || widget.dataset.ignoredBy?.split(" ").includes(screen.key);
      return isIgnored && !withOptions ? null : "";
    }
    const isInput =
      widget.matches(OPTIONS) &&
      !widget.closest(FOLDED_OPTIONS) &&
      widget.querySelector(TEXT_FIELD) &&
      screens.find((one) => leadsTo(widget, one))?.key === screen.key;
    const isProblem =
      widget.querySelector(":scope > .tg-problem:not([hidden])") &&
      !screens.some((one) => !one.instead && widget.contains(one.element));
    const isShown =
      widget.matches(ALWAYS_SHOWN) ||
      (withOptions && widget.matches(OPTIONS)) ||
      widget.contains(mainButton ?? null) ||
      // Hiding the field that is being typed in would hand its keys to the talk.
      (widget.matches(OPTIONS) && widget.querySelector(`:is(${TEXT_FIELD}):focus`));
    return isShown || isInput || isProblem ? "" : null;
  };
}

/** Choose whether a widget shows on a page with no screen: nearly all do, once it has loaded. @param {HTMLElement} widget */
function roleWithNoScreen(widget) {
  const isLoading = document.documentElement.hasAttribute("data-stale");
  const shown = isLoading ? `${ALWAYS_SHOWN}, ${BOX}, :focus-within` : ":not(.tg-widget-heading)";
  return widget.matches(shown) ? "" : null;
}

/** Put a screen on stage, with its fields. @param {Screen | undefined} screen @param {boolean} withOptions */
export function putOnStage(screen, withOptions) {
  const roleOf = screen ? rolesFor(screen, withOptions) : roleWithNoScreen;
  for (const widget of allOnPage(WIDGET)) {
    const role = roleOf(widget);
    if (role === null) delete widget.dataset.onStage;
    else widget.dataset.onStage = role;
  }
  for (const element of allOnPage("[data-screen], .tg-picture"))
    element.toggleAttribute("data-shown", !screen?.instead && element === screen?.element);
}
