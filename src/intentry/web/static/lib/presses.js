// A double click, or a key that bounces, is one press. Its second half would land on whatever the first put there.
//
// A press that has changed something is *spent*, and the same press is ignored for a moment. The exception is a key
// that works through a list: it moves the cursor on, so pressing it again, however fast, means the next row.

const DOUBLE_MILLISECONDS = 400;
const DOUBLE_PIXELS = 6;

let latest = {};

export function listenToPresses() {
  function take(event, { key, x = 0, y = 0 }) {
    const isSame = key === latest.key && Math.hypot(x - latest.x, y - latest.y) <= DOUBLE_PIXELS;
    if (latest.isSpent && isSame && (event.repeat || event.timeStamp - latest.at < DOUBLE_MILLISECONDS)) {
      event.preventDefault();
      event.stopImmediatePropagation();
    } else latest = { key, x, y, at: event.timeStamp };
  }
  // Enter and Space click the button that has the focus, which is no second press.
  const isByKey = (click) => click.detail === 0 && ["Enter", " "].includes(latest.key);
  addEventListener("keydown", (event) => take(event, { key: event.key }), true);
  addEventListener("click", (event) => isByKey(event) || take(event, { x: event.clientX, y: event.clientY }), true);
}

const isHandling = (...types) => types.includes(window.event?.type);

/** The click or key that is being handled has made a change. */
export function spendPress(change) {
  if (isHandling("click", "keydown", "submit")) Object.assign(latest, { isSpent: true, change });
}

/** The same for a click alone. A key that opens a dialog, say, may well be the first letter that is typed in it. */
export function spendClick() {
  if (isHandling("click")) latest.isSpent = true;
}

/** The key that is being handled has moved on to something that it may be pressed for at once. */
export function allowRepeat() {
  if (isHandling("keydown")) latest.isSpent = false;
}

/** What the latest press has saved, if anything. */
export const changeByPress = () => latest.change;
