// Short messages in the corner of the screen.

import { Store } from "./store.js";

const SHOWN_AT_ONCE = 3;
const MILLISECONDS_SHOWN = 6000;

export const toasts = new Store([]);

export const dismiss = (toast) => toasts.update((shown) => shown.filter((other) => other !== toast));

/** Take down what was said of something that has changed since. */
export const dismissAbout = (topic) => toasts.update((shown) => shown.filter((toast) => toast.topic !== topic));

/** `action` is `{ label, run }`. A toast that `stays` waits to be dismissed; the others give way to the next. */
export function notify(message, { action, details = [], isError = false, stays = isError, topic } = {}) {
  const toast = { message, action, details, isError, stays, topic };
  toasts.update((shown) => [...shown.filter((other) => other.stays), toast].slice(-SHOWN_AT_ONCE));
  if (!stays) setTimeout(() => dismiss(toast), MILLISECONDS_SHOWN);
}

export const notifyError = (error) => notify(error.message, { isError: true });
