// The sources of a recording, beside the recording with and without those that are ticked.
"use strict";

function showSources(root, data) {
  const { sources, channels, filters, patterns, rows } = data;
  const perSecond = data.rate ?? 1;
  const timeUnit = data.rate ? "s" : "samples";
  const [lows, highs, spectra] = [data.low, data.high, data.decibels].map(unpack);
  const excerpts = data.excerpts.map(({ first, series }) => {
    const raw = unpack(series);
    const codes = filters.map((filter) => combine(raw, filter));
    return { first, length: series.length, raw, codes };
  });

  const ticked = new Set();
  const options = { action: "without", traces: "both", scale: data.shared_scale ? "shared" : "own" };
  const longest = excerpts[0].length;
  const view = { excerpt: excerpts[0], start: 0, length: Math.min(data.view_rows, longest) };
  let gain = 1;

  // The stretch of time in view.

  const inView = (series) => series.subarray(view.start, view.start + view.length);
  const firstRow = () => view.excerpt.first + view.start;
  const middleRow = () => firstRow() + view.length / 2;

  function centreOn(row) {
    const distance = ({ first, length }) => Math.max(first - row, row - first - length);
    view.excerpt = excerpts.reduce((best, next) => (distance(next) < distance(best) ? next : best));
    const start = Math.round(row - view.length / 2) - view.excerpt.first;
    view.start = clamp(start, 0, view.excerpt.length - view.length);
    drawTime();
  }

  function step(direction) {
    const atEdge = direction < 0 ? view.start === 0 : view.start + view.length >= view.excerpt.length;
    const next = excerpts[excerpts.indexOf(view.excerpt) + direction];
    if (atEdge && next) centreOn(next.first + (direction < 0 ? next.length : 0));
    else centreOn(middleRow() + 0.75 * direction * view.length);
  }

  function zoom(factor) {
    const middle = middleRow();
    view.length = Math.min(Math.max(Math.round(view.length * factor), 16), longest);
    centreOn(middle);
  }

  function largestPeak(source) {
    let best = { size: -1, row: 0 };
    for (const { first, codes } of excerpts) {
      const [level] = quantiles(codes[source], 0.5);
      codes[source].forEach((value, i) => {
        const size = Math.abs(value - level);
        if (size > best.size) best = { size, row: first + i };
      });
    }
    return best.row;
  }

  /** Draws the grid of time from `left` on, and gives the place of each sample in view. */
  function timeAxis(surface, left, labelled) {
    const across = (i) => left + (i / (view.length - 1)) * (surface.width - left);
    const [from, to] = [firstRow() / perSecond, (firstRow() + view.length - 1) / perSecond];
    for (const time of ticks(from, to, (surface.width - left) / 150)) {
      const x = across(time * perSecond - firstRow());
      surface.box(x, 0, 1, surface.height - (labelled ? 16 : 0), "#eceef1");
      if (labelled && x > 12 && x < surface.width - 20) {
        surface.text(data.rate ? `${time} s` : time, x, surface.height - 7, "center");
      }
    }
    return across;
  }

  // Each source.

  function drawCourse(canvas, source) {
    const surface = new Surface(canvas);
    const values = inView(view.excerpt.codes[source]);
    const [level] = quantiles(values, 0.5);
    const [least, most] = extent(values);
    const room = 2.5 * sources[source].deviation;
    const [low, high] = [Math.min(least, level - room), Math.max(most, level + room)];
    const down = (value) => 2 + ((high - value) / (high - low)) * (surface.height - 20);
    surface.curve(values, timeAxis(surface, 0, true), down, ticked.has(source) ? ORANGE : INK);
  }

  function drawWhole(canvas, source) {
    const surface = new Surface(canvas);
    const [low, high] = [extent(lows[source])[0], extent(highs[source])[1]];
    const down = (value) => ((high - value) / (high - low)) * (surface.height - 1);
    const pitch = surface.width / lows[source].length;
    lows[source].forEach((least, bin) => {
      const top = down(highs[source][bin]);
      surface.box(bin * pitch, top, Math.max(pitch, 1), down(least) - top + 1, "#9aa0a6");
    });
  }

  function drawSpectrum(canvas, source) {
    const surface = new Surface(canvas);
    const decibels = spectra[source].subarray(1, -1);
    const [left, width, bottom] = [26, surface.width - 30, surface.height - 16];
    const place = (bin) => left + (Math.log(bin) / Math.log(decibels.length)) * width;
    const [least, most] = extent(decibels);
    const [low, high] = [clamp(least - 1, most - 80, most - 20), most + 2];
    const down = (value) => ((high - Math.max(value, low)) / (high - low)) * bottom;
    for (const level of ticks(low, high, 1.7)) {
      surface.box(left, down(level), surface.width, 1, "#eceef1");
      surface.text(level, left - 3, Math.max(down(level), 5), "right");
    }
    const decade = Math.ceil(Math.log10(data.resolution));
    for (let power = decade; 10 ** power <= data.resolution * decibels.length; ++power) {
      const x = place(10 ** power / data.resolution);
      surface.box(x, 0, 1, bottom + 3, FAINT);
      const label = power >= 3 ? `${10 ** (power - 3)}k` : rounded(10 ** power);
      surface.text(label, Math.min(x, surface.width - 10), surface.height - 7, "center");
    }
    surface.curve(decibels, (i) => place(i + 1), down, BLUE, 1.3);
    canvas.onmousemove = ({ offsetX }) => {
      const share = clamp((offsetX - left) / width, 0, 1);
      const bin = Math.round(decibels.length ** share);
      const frequency = `${rounded(bin * data.resolution)} ${data.rate ? "Hz" : "cycles per sample"}`;
      canvas.title = `${frequency}: ${decibels[bin - 1].toFixed(1)} dB`;
    };
  }

  function sourceCard(source, index) {
    const canvas = (className, more) => element("canvas", { className, ...more });
    const box = element("input", { type: "checkbox", value: index });
    box.onchange = () => tick([index], box.checked);
    const course = canvas("course");
    const spectrum = canvas("spectrum");
    const whole = canvas("whole", {
      title: "The whole recording: click to go there",
      onclick: (event) => centreOn(shareAcross(event) * rows),
    });
    const pattern = element("img", {
      src: `data:image/svg+xml,${encodeURIComponent(source.pattern)}`,
      alt: `The pattern of source ${index}`,
      onclick: () => box.click(),
    });
    const node = element("section", { className: "source" },
      element("header", {},
        element("label", {}, box, ` Source ${index}`),
        source.mark && element("span", { className: "mark" }, `likely ${source.mark}`),
        element("span", { className: "facts" }, source.facts),
        button("Peak", () => centreOn(largestPeak(index)), "Go to this source's largest value")),
      pattern, element("div", { className: "courses" }, course, whole), spectrum,
      source.mark && element("p", { className: "reason" }, source.reason));
    return { node, box, course, whole, spectrum };
  }

  // The recording, before and after.

  function cleaned(channel) {
    const before = inView(view.excerpt.raw[channel]);
    if (ticked.size === 0) return before;
    const codes = [...ticked].map((source) => inView(view.excerpt.codes[source]));
    const part = combine(codes, [...ticked].map((source) => patterns[source][channel]));
    return options.action === "only" ? part : before.map((value, i) => value - part[i]);
  }

  function drawRecording() {
    const surface = new Surface(traces);
    const left = 64;
    const across = timeAxis(surface, left, true);
    const headroom = 30;
    const pitch = (surface.height - 16 - headroom) / (channels.length + 0.3);
    const lanes = channels.map((_, channel) => {
      const before = inView(view.excerpt.raw[channel]);
      const after = cleaned(channel);
      const shown = { both: [before, after], before: [before], after: [after] }[options.traces];
      const shares = options.scale === "shared" ? [0.02, 0.98] : [0, 1];
      const [low, high] = quantiles(shown[0], ...shares);
      return { shown, before, span: high - low };
    });
    const [sharedSpan] = quantiles(Float32Array.from(lanes, (lane) => lane.span), 0.5);
    lanes.forEach(({ shown, before, span }, channel) => {
      const y = headroom + (channel + 0.6) * pitch;
      const scale = (0.8 * gain * pitch) / ((options.scale === "shared" ? sharedSpan : span) || 1);
      if (channel % Math.ceil(10 / pitch) === 0) surface.text(channels[channel], left - 6, y, "right", left - 6);
      for (const values of shown) {
        const [level] = quantiles(values, 0.5);
        const colour = values === before && ticked.size > 0 ? ORANGE : INK;
        surface.curve(values, across, (value) => y - (value - level) * scale, colour, 0.8);
      }
    });
    const spacing = `${rounded(sharedSpan / 0.8 / gain, 2)} ${data.unit || "units"}`;
    spacingNote.textContent = options.scale === "shared" ? `Channels are ${spacing} apart.` : "";
  }

  function writeCommand() {
    const numbers = [...ticked].sort((a, b) => a - b);
    const share = numbers.reduce((sum, source) => sum + sources[source].share, 0);
    const verb = options.action === "only" ? "keeps" : "removes";
    outcome.textContent = numbers.length === 0
      ? "Tick sources to see the recording without them."
      : `This ${verb} ${numbers.length} of ${sources.length} sources, with ${(100 * share).toFixed(1)}% of the variance:`;
    command.textContent = numbers.length === 0
      ? ""
      : `${data.command.start} --${options.action} ${numbers.join(",")} ${data.command.end}`;
    command.parentNode.hidden = numbers.length === 0;
  }

  function tick(numbers, on) {
    for (const source of numbers) {
      on ? ticked.add(source) : ticked.delete(source);
      cards[source].box.checked = on;
      cards[source].node.classList.toggle("ticked", on);
      drawCourse(cards[source].course, source);
    }
    writeCommand();
    drawRecording();
  }

  function drawTime() {
    cards.forEach(({ course }, source) => drawCourse(course, source));
    root.style.setProperty("--from", `${(100 * firstRow()) / rows}%`);
    root.style.setProperty("--length", `max(${(100 * view.length) / rows}%, 3px)`);
    const decimals = data.rate ? clamp(Math.ceil(2 - Math.log10(view.length / perSecond)), 0, 6) : 0;
    const time = (row) => (row / perSecond).toFixed(decimals);
    const end = Math.min(firstRow() + view.length, rows);
    position.textContent = `${time(firstRow())} to ${time(end)} of ${time(rows)} ${timeUnit}`;
    slider.value = middleRow();
    drawRecording();
  }

  function drawAll() {
    cards.forEach(({ spectrum, whole }, source) => {
      drawSpectrum(spectrum, source);
      drawWhole(whole, source);
    });
    drawTime();
  }

  // The page.

  const cards = sources.map(sourceCard);
  const marked = [...sources.keys()].filter((source) => sources[source].mark);
  const traces = element("canvas", { id: "traces" });
  const command = element("pre", { id: "command" });
  const [position, outcome, spacingNote] = [0, 1, 2].map(() => element("span"));
  const slider = element("input", { type: "range", max: rows, ariaLabel: "Time" });
  slider.oninput = () => centreOn(slider.valueAsNumber);
  const option = (name, label, values) =>
    choice(name, label, Object.entries(values), options[name], (value) => {
      options[name] = value;
      tick([], true);
    });
  const magnify = (factor) => () => {
    gain *= factor;
    drawRecording();
  };
  const copy = () => {
    getSelection().selectAllChildren(command);
    navigator.clipboard?.writeText(command.textContent);
  };

  root.className = "sources";
  root.append(
    element("div", { className: "controls time" },
      button("◀", () => step(-1), "Earlier"), button("▶", () => step(1), "Later"),
      slider, position,
      button("Zoom in", () => zoom(0.5)), button("Zoom out", () => zoom(2)),
      marked.length > 0 ? button("Tick the marked", () => tick(marked, true)) : null,
      button("Untick all", () => tick([...ticked], false))),
    element("div", { className: "cards" }, ...cards.map((card) => card.node)),
    element("aside", {},
      element("div", { className: "controls" },
        option("action", "Ticked:", { without: "remove", only: "keep only" }),
        option("traces", "Show:", { both: "before and after", before: "before", after: "after" }),
        option("scale", "Scale:", { shared: "shared", own: "per channel" }),
        button("−", magnify(1 / 1.5), "Smaller traces"), button("+", magnify(1.5), "Larger traces")),
      traces,
      element("div", { className: "legend" },
        element("span", { className: "before" }, "before"),
        element("span", { className: "after" }, "after"), spacingNote),
      outcome,
      element("div", { className: "command" }, command, button("Copy", copy))));

  const blinks = sources.findIndex((source) => source.mark === "blinks");
  writeCommand();
  if (blinks >= 0) centreOn(largestPeak(blinks));
  drawAll();
  addEventListener("resize", drawAll);
}
