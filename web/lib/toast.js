import { byId, el, icon, iconButton } from "./dom.js";
import { messageOf } from "./format.js";

const SHOWN_MS = { check: 2500, eye: 8000, alert: 10_000 };

/**
 * Shows a passing message in place of the last one.
 * @param {string} text
 * @param {keyof typeof SHOWN_MS} kind
 */
export function toast(text, kind = "check") {
  const dismiss = () => message.remove();
  const close = iconButton("close", "Dismiss", dismiss);
  const message = el("div", { className: `toast ${kind}` }, icon(kind), el("span", {}, text), close);
  byId("toasts", HTMLElement).replaceChildren(message);
  setTimeout(dismiss, SHOWN_MS[kind]);
}

/** @param {unknown} error */
export function toastError(error) {
  toast(messageOf(error), "alert");
}
