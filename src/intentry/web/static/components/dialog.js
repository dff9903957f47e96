import { useLayoutEffect, useRef } from "preact/hooks";
import { classes, html } from "../lib/html.js";
import { spendClick, spendPress } from "../lib/presses.js";
import { Store, useStore } from "../lib/store.js";
import { Button } from "./button.js";

const shown = new Store(null);

/** Show a component that draws a Dialog, in place of any other. */
export function openDialog(Component, props = {}) {
  spendClick();
  shown.set({ Component, props, key: Symbol() });
}

export function closeDialog() {
  spendClick();
  document.querySelector("dialog[open]")?.close(); // At once, so that the very next key reaches the screen.
  shown.set(null);
}

export function DialogHost() {
  const dialog = useStore(shown);
  return dialog && html`<${dialog.Component} key=${dialog.key} ...${dialog.props} />`;
}

/** A modal. The browser keeps the focus inside it and gives it back. `bare` leaves out the visible title. */
export function Dialog({ title, bare, wide, children }) {
  const element = useRef();
  useLayoutEffect(() => {
    const dialog = element.current;
    dialog.showModal();
    // Left to itself the browser picks the first button, and Enter would then cancel.
    (dialog.querySelector("[autofocus]") ?? dialog.querySelector("form") ?? dialog).focus();
  }, []);
  return html`
    <dialog ref=${element} class=${classes("dialog", wide && "wide")} aria-label=${title} onCancel=${closeDialog}>
      ${!bare && html`<h2 dir="auto">${title}</h2>`} ${children}
      ${
        !bare &&
        html`
          <div class="dialog-close"><${Button} kind="quiet" icon="close" label="Close" onClick=${closeDialog} /></div>
        `
      }
    </dialog>
  `;
}

/** A modal form. Enter submits it, unless it is not `ready`. It closes unless `onSubmit` answers false. */
export function FormDialog({ title, wide, submit, ready = true, onSubmit, footer, children }) {
  const isSending = useRef(false);
  async function send(event) {
    event.preventDefault();
    if (!ready || isSending.current) return;
    const result = onSubmit();
    spendPress();
    isSending.current = true;
    if (!(result instanceof Promise) || (await result) !== false) closeDialog();
    isSending.current = false;
  }
  function sendOnEnter(event) {
    const isPlainEnter = event.target.matches("[type=checkbox], form");
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey || isPlainEnter)) send(event);
  }
  return html`
    <${Dialog} title=${title} wide=${wide}>
      <form tabindex="-1" onSubmit=${send} onKeyDown=${sendOnEnter}>
        <div class="dialog-body">${children}</div>
        <footer>
          <span class="grow muted">${footer}</span>
          <${Button} onClick=${closeDialog}>Cancel<//>
          <${Button} kind="primary" type="submit" disabled=${!ready}>${submit}<//>
        </footer>
      </form>
    <//>
  `;
}
