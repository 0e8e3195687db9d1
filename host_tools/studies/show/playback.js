// Plays a record of learning: the fields as they form, and one synapse's weight and step.
"use strict";

function showPlayback(root, data) {
  const { neurons, inputs, patches, updates, tile } = data;
  const weights = unpack(data.weights);
  const logSteps = unpack(data.log_steps);
  /** For each input, what a unit weight adds to each value of a tile. */
  const shapes = data.shapes && unpack(data.shapes);
  const [negative, zero, positive] = data.colours.map((rgb) => [16, 8, 0].map((by) => (rgb >> by) & 255));
  const last = patches.length - 1;
  const chosen = { snapshot: 0, neuron: 0, input: 0 };
  let timer = null;

  const gap = tile.stretch ? 3 : 1;
  const [tileWidth, tileHeight] = [tile.width + gap, tile.height + gap];
  const columns = clamp(Math.ceil(Math.sqrt((neurons * tileHeight) / tileWidth)), 1, neurons);
  const sheet = element("canvas", {
    id: "fields",
    width: columns * tileWidth,
    height: Math.ceil(neurons / columns) * tileHeight,
  });
  const frame = element("div", { className: "frame" });

  function field(neuron) {
    const own = weights[chosen.snapshot].subarray(neuron * inputs, (neuron + 1) * inputs);
    return shapes ? combine(shapes, own) : own;
  }

  /** Red, green and blue for one pixel of a field that is scaled to a peak of 1. */
  function colour(values, pixel, peak) {
    if (tile.bands > 0) {
      const level = (band) => values[pixel * tile.bands + (band % tile.bands)] / peak;
      return [0, 1, 2].map((band) => 128 + 127 * level(band));
    }
    const level = values[pixel] / peak;
    const full = level < 0 ? negative : positive;
    return zero.map((middle, band) => middle + Math.abs(level) * (full[band] - middle));
  }

  function drawFields() {
    const pen = sheet.getContext("2d");
    const picture = pen.createImageData(sheet.width, sheet.height);
    for (let neuron = 0; neuron < neurons; ++neuron) {
      const values = field(neuron);
      const [least, most] = extent(values);
      const peak = Math.max(-least, most) || 1;
      const left = (neuron % columns) * tileWidth;
      const top = Math.floor(neuron / columns) * tileHeight;
      for (let y = 0; y < tile.height; ++y) {
        for (let x = 0; x < tile.width; ++x) {
          const pixel = tile.stretch ? Math.floor(x / tile.stretch) : y * tile.width + x;
          const shade = colour(values, pixel, peak);
          if (Number.isNaN(shade[0])) continue;
          picture.data.set([...shade, 255], 4 * ((top + y) * sheet.width + left + x));
        }
      }
    }
    pen.putImageData(picture, 0, 0);
  }

  /** `label` turns a value of the history into the text of its tick. */
  function drawHistory(canvas, snapshots, label, ticksOf) {
    const surface = new Surface(canvas);
    const synapse = chosen.neuron * inputs + chosen.input;
    const values = Float32Array.from(snapshots, (snapshot) => snapshot[synapse]);
    const [least, most] = extent(values);
    const margin = Math.max(0.08 * (most - least), 1e-3);
    const [low, high] = [least - margin, most + margin];
    const [left, bottom] = [58, surface.height - 18];
    const place = (count) =>
      left + ((count - patches[0]) / (patches[last] - patches[0] || 1)) * (surface.width - left - 6);
    const down = (value) => ((high - value) / (high - low)) * bottom;
    for (const level of ticksOf(low, high)) {
      surface.box(left, down(level), surface.width, 1, "#eceef1");
      surface.text(label(level), left - 5, Math.max(down(level), 5), "right");
    }
    for (const count of ticks(patches[0], patches[last], 3)) {
      const x = Math.min(place(count), surface.width - 26);
      surface.text(rounded(count, 6), x, surface.height - 7, "center");
    }
    surface.curve(values, (i) => place(patches[i]), down, BLUE, 1.5);
    surface.box(place(patches[chosen.snapshot]) - 0.75, 0, 1.5, bottom, ORANGE);
    return values[chosen.snapshot];
  }

  function drawSynapse() {
    const weight = drawHistory(weightPlot, weights, rounded, (low, high) => ticks(low, high, 3));
    const powers = (low, high) => ticks(low, high, Math.min(3, high - low));
    const logStep = drawHistory(stepPlot, logSteps, (power) => rounded(2 ** power, 2), powers);
    weightTitle.textContent = `Weight: ${weight.toFixed(4)}`;
    stepTitle.textContent = `Step: ${rounded(2 ** logStep)}`;
    const percent = (share) => `${100 * share}%`;
    Object.assign(frame.style, {
      left: percent((chosen.neuron % columns) / columns),
      top: percent((Math.floor(chosen.neuron / columns) * tileHeight) / sheet.height),
      width: percent(tile.width / sheet.width),
      height: percent(tile.height / sheet.height),
    });
  }

  function goTo(snapshot) {
    slider.value = chosen.snapshot = snapshot;
    const count = (values) => rounded(values[snapshot], 15);
    position.textContent = `${count(patches)} patches, ${count(updates)} updates`;
    drawFields();
    drawSynapse();
  }

  function pause() {
    clearInterval(timer);
    timer = null;
    play.textContent = "Play";
  }

  function start() {
    if (chosen.snapshot === last) goTo(0);
    const advance = () => (chosen.snapshot < last ? goTo(chosen.snapshot + 1) : pause());
    timer = setInterval(advance, clamp(8000 / patches.length, 40, 400));
    play.textContent = "Pause";
  }

  function numberField(name, count) {
    const field = element("input", { type: "number", name, min: 0, max: count - 1, value: 0 });
    field.oninput = () => {
      chosen[name] = clamp(Math.round(field.valueAsNumber) || 0, 0, count - 1);
      drawSynapse();
    };
    return field;
  }

  const play = button("Play", () => (timer === null ? start() : pause()));
  const slider = element("input", { type: "range", name: "snapshot", max: last, ariaLabel: "Snapshot" });
  slider.oninput = () => goTo(slider.valueAsNumber);
  const position = element("span");
  const [neuronField, inputField] = [numberField("neuron", neurons), numberField("input", inputs)];
  const [weightPlot, stepPlot] = [0, 1].map(() => element("canvas", { className: "history" }));
  const [weightTitle, stepTitle] = ["weight", "step"].map((id) => element("strong", { id }));
  sheet.onclick = (event) => {
    const row = Math.floor((event.offsetY / sheet.clientHeight) * (sheet.height / tileHeight));
    const column = Math.floor(shareAcross(event) * columns);
    neuronField.value = Math.min(row * columns + column, neurons - 1);
    neuronField.oninput();
  };

  root.className = "playback";
  root.append(
    element("div", { className: "controls time" }, play, slider, position),
    element("div", { className: "sheet" }, sheet, frame),
    element("div", {},
      element("div", { className: "controls" },
        element("label", {}, "Neuron ", neuronField),
        element("label", {}, "White input ", inputField)),
      weightTitle, weightPlot, stepTitle, stepPlot,
      element("div", { className: "legend" }, "Against the patches seen. Click a field to choose its neuron.")));
  goTo(last);
  addEventListener("resize", drawSynapse);
}
