// What the interactive parts of a page share. Text only ever enters the page as text nodes.
"use strict";

const INK = "#202124";
const FAINT = "#dadce0";
const GREY = "#5f6368";
const BLUE = "#0072b2";
const ORANGE = "#e8710a";

function element(tag, properties = {}, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children.filter((child) => child !== null));
  return node;
}

const button = (text, onclick, title = "") => element("button", { onclick, title }, text);

/** A drop-down list of [value, text] pairs. */
function choice(name, label, options, chosen, onchange) {
  const list = element("select", { name, onchange: () => onchange(list.value) });
  for (const [value, text] of options) list.add(new Option(text, value, false, value === chosen));
  return element("label", {}, `${label} `, list);
}

const clamp = (value, least, most) => Math.max(least, Math.min(most, value));

const rounded = (value, digits = 3) =>
  Number(value.toPrecision(digits)).toLocaleString("en", { maximumSignificantDigits: digits });

/** The series that `packed` in page.cpp made. */
function unpack({ length, middles, units, base64 }) {
  const text = atob(base64);
  return middles.map((middle, series) => {
    const values = new Float32Array(length);
    for (let i = 0, at = 2 * series * length; i < length; ++i, at += 2) {
      const code = ((text.charCodeAt(at) | (text.charCodeAt(at + 1) << 8)) << 16) >> 16;
      values[i] = code === -32768 ? NaN : middle + units[series] * code;
    }
    return values;
  });
}

/** The sum of all `series`, each times its weight. */
function combine(series, weights) {
  const sum = new Float32Array(series[0].length);
  series.forEach((values, index) => {
    const weight = weights[index];
    for (let i = 0; i < sum.length; ++i) sum[i] += weight * values[i];
  });
  return sum;
}

/** The least and the greatest value that is no gap. */
function extent(values) {
  let [least, most] = [Infinity, -Infinity];
  for (const value of values) {
    if (value < least) least = value;
    if (value > most) most = value;
  }
  return [least, most];
}

/** The values at `shares` of the way through the sorted ones, from a sample of them. */
function quantiles(values, ...shares) {
  const stride = Math.ceil(values.length / 997);
  const sorted = values.filter((value, i) => i % stride === 0 && !Number.isNaN(value)).sort();
  return shares.map((share) => sorted[Math.round(share * (sorted.length - 1))] ?? 0);
}

/** The largest of 1, 2 or 5 times a power of ten that does not exceed `value`. */
function roundBelow(value) {
  const power = 10 ** Math.floor(Math.log10(value));
  return power * ([5, 2].find((step) => step * power <= value) ?? 1);
}

/** Round values from `low` to `high`, at least about `count` of them. */
function ticks(low, high, count) {
  const step = roundBelow((high - low) / count);
  const first = Math.ceil(low / step);
  const length = Math.floor(high / step) - first + 1;
  return Array.from({ length }, (_, i) => Number(((first + i) * step).toPrecision(12)));
}

/** A cleared canvas, drawn on in CSS pixels and as sharp as the screen allows. */
class Surface {
  constructor(canvas) {
    this.width = canvas.clientWidth;
    this.height = canvas.clientHeight;
    canvas.width = this.width * devicePixelRatio;
    canvas.height = this.height * devicePixelRatio;
    this.pen = canvas.getContext("2d");
    this.pen.scale(devicePixelRatio, devicePixelRatio);
    Object.assign(this.pen, { font: "11px system-ui, sans-serif", lineJoin: "round" });
  }

  box(x, y, width, height, colour) {
    this.pen.fillStyle = colour;
    this.pen.fillRect(x, y, width, height);
  }

  text(text, x, y, align = "left", most = undefined) {
    Object.assign(this.pen, { fillStyle: GREY, textAlign: align, textBaseline: "middle" });
    this.pen.fillText(text, x, y, most);
  }

  /** A line through (across(i), down(value)). Of points that share a pixel, it joins the extremes. */
  curve(values, across, down, colour, thickness = 1) {
    const pen = Object.assign(this.pen, { strokeStyle: colour, lineWidth: thickness });
    pen.beginPath();
    let joined = false;
    for (let i = 0, next; i < values.length; i = next) {
      const x = across(i);
      for (next = i + 1; next < values.length && across(next) - x < 0.5; ) ++next;
      const ends = next === i + 1 ? [values[i]] : extent(values.subarray(i, next));
      for (const y of ends.map(down)) {
        if (Number.isFinite(x + y)) joined ? pen.lineTo(x, y) : pen.moveTo(x, y);
        joined = Number.isFinite(x + y);
      }
    }
    pen.stroke();
  }
}

/** How far across its target a mouse event is, from 0 to 1. */
const shareAcross = (event) => clamp(event.offsetX / event.target.clientWidth, 0, 1);
