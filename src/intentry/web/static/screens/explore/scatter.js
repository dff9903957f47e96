// A scatter plot on a canvas. Dragging draws a lasso, the wheel zooms, and dragging with Shift moves the view.

import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { clamp } from "../../lib/collections.js";
import { html } from "../../lib/html.js";

const MARGIN = 40;
const REACH_PIXELS = 8;
const MIN_LASSO_CORNERS = 4;
const WHOLE_VIEW = { zoom: 1, left: 0, top: 0 };

/**
 * Each point is `{ x, y, size, hue, isDimmed, text }`, where a null hue is grey. Each caption is
 * `{ x, y, text }`, the most important first. `onLasso` gets a polygon in the points' units.
 */
export function Scatter({ label, points, captions, onLasso, onPick }) {
  const canvas = useRef();
  const size = useSize(canvas);
  const [view, setView] = useState(WHOLE_VIEW);
  const [lasso, setLasso] = useState(null);
  const [hovered, setHovered] = useState(null);
  const frame = useMemo(() => frameOf(points, size, view), [points, size, view]);
  const shownCaptions = useMemo(() => withoutOverlaps(captions, frame, size), [captions, frame]);
  useLayoutEffect(() => draw(canvas.current, points, frame, size), [points, frame]);

  function onPointerDown(event) {
    canvas.current.setPointerCapture(event.pointerId);
    if (!event.shiftKey) setLasso([[event.offsetX, event.offsetY]]);
  }
  function onPointerMove({ offsetX, offsetY, movementX, movementY, buttons }) {
    if (lasso) setLasso((corners) => corners && [...corners, [offsetX, offsetY]]);
    else if (buttons) setView((last) => ({ ...last, left: last.left + movementX, top: last.top + movementY }));
    setHovered(buttons ? null : nearest(points, frame, offsetX, offsetY));
  }
  function onPointerUp({ offsetX, offsetY }) {
    const clicked = lasso && nearest(points, frame, offsetX, offsetY);
    if (lasso?.length >= MIN_LASSO_CORNERS) onLasso(lasso.map(frame.fromPixels));
    else if (clicked) onPick(clicked);
    setLasso(null);
  }
  function onWheel(event) {
    event.preventDefault();
    setView((last) => zoomed(last, Math.exp(-event.deltaY / 400), event.offsetX, event.offsetY));
  }

  const at = (caption) => ({
    left: `${clamp(frame.x(caption), halfWidth(caption), size.width - halfWidth(caption))}px`,
    top: `${frame.y(caption)}px`,
  });
  return html`
    <div class="scatter">
      <canvas
        ref=${canvas}
        role="img"
        aria-label=${label}
        onWheel=${onWheel}
        onPointerDown=${onPointerDown}
        onPointerMove=${onPointerMove}
        onPointerUp=${onPointerUp}
        onPointerLeave=${() => setHovered(null)}
      />
      ${shownCaptions.map((caption) => html`<bdi class="caption truncate" style=${at(caption)}>${caption.text}</bdi>`)}
      ${lasso && html`<svg aria-hidden="true"><polygon points=${lasso.join(" ")} /></svg>`}
      ${hovered && html`<p class="hovered truncate" dir="auto">${hovered.text}</p>`}
    </div>
  `;
}

function useSize(element) {
  const [size, setSize] = useState({ width: 0, height: 0 });
  useLayoutEffect(() => {
    const observer = new ResizeObserver(([{ contentRect }]) => setSize(contentRect));
    observer.observe(element.current);
    return () => observer.disconnect();
  }, []);
  return size;
}

/** Converts between the points' units and pixels. Unzoomed, the points just fill the canvas. */
function frameOf(points, { width, height }, { zoom, left, top }) {
  const across = axisOf(points, "x", zoom * (width - 2 * MARGIN), left + zoom * MARGIN);
  const down = axisOf(points, "y", zoom * (height - 2 * MARGIN), top + zoom * MARGIN);
  return { zoom, x: across.pixel, y: down.pixel, fromPixels: ([x, y]) => [across.value(x), down.value(y)] };
}

function axisOf(points, name, length, start) {
  const values = points.map((point) => point[name]);
  const low = Math.min(...values);
  const scale = length / (Math.max(...values) - low || 1);
  return { pixel: (point) => start + (point[name] - low) * scale, value: (pixel) => low + (pixel - start) / scale };
}

/** The view zoomed about the pointer, so that what is under it stays there. */
function zoomed(view, factor, x, y) {
  const zoom = clamp(view.zoom * factor, 1, 40);
  const change = zoom / view.zoom;
  return zoom === 1 ? WHOLE_VIEW : { zoom, left: x - (x - view.left) * change, top: y - (y - view.top) * change };
}

function draw(canvas, points, frame, { width, height }) {
  Object.assign(canvas, { width: width * devicePixelRatio, height: height * devicePixelRatio });
  const context = canvas.getContext("2d");
  context.scale(devicePixelRatio, devicePixelRatio);
  const unit = clamp(90 / Math.sqrt(points.length), 1.1, 3.5) * frame.zoom ** 0.4;
  const colourOf = ({ hue, isDimmed }) =>
    `oklch(0.68 ${hue === null ? "0.01 270" : `0.15 ${hue}`} / ${isDimmed ? 0.22 : 0.8})`;
  for (const [colour, alike] of Map.groupBy(points, colourOf)) {
    context.fillStyle = colour;
    for (const point of alike) {
      context.beginPath();
      context.arc(frame.x(point), frame.y(point), unit * (1 + Math.log10(point.size) * 0.8), 0, 2 * Math.PI);
      context.fill();
    }
  }
}

function nearest(points, frame, x, y) {
  let [best, reach] = [null, REACH_PIXELS];
  for (const point of points) {
    const distance = Math.hypot(frame.x(point) - x, frame.y(point) - y);
    if (distance < reach) [best, reach] = [point, distance];
  }
  return best;
}

/** In pixels, roughly. */
const halfWidth = ({ text }) => Math.min(text.length * 3.2, 70) + 6;

function withoutOverlaps(captions, frame, { width, height }) {
  const isWithin = (pixel, length) => pixel > 0 && pixel < length;
  const fits = (caption) => isWithin(frame.x(caption), width) && isWithin(frame.y(caption), height);
  const collide = (one, other) =>
    Math.abs(frame.x(one) - frame.x(other)) < halfWidth(one) + halfWidth(other) &&
    Math.abs(frame.y(one) - frame.y(other)) < 26;
  const shown = [];
  for (const caption of captions.filter(fits)) {
    if (!shown.some((other) => collide(caption, other))) shown.push(caption);
  }
  return shown;
}
