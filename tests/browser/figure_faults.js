/** Runs in the page. Gives what is wrong with each picture's downloads, and each step's CSV. */
async ({ sizes, skipped }) => {
  const { exportPicture } = await tokenglassPictures.exports();
  const WIDTHS = { slide: 1920, "4:3": 1440, square: 1080, column: 3.3 * 96, page: 7 * 96 };
  // In CSS pixels, of which an inch has 96.
  const leastType = (size) => (["column", "page"].includes(size) ? (7 * 96) / 72 : 24);
  const squeezed = (text) => text.replace(/[\s\u200b\u200e\u200f]/g, "");
  const stage = document.body.appendChild(document.createElement("div"));
  stage.style.cssText = "all:initial;position:fixed;top:0;left:0";
  const shadow = stage.attachShadow({ mode: "open" });

  function mount(source) {
    const drawing = new DOMParser().parseFromString(source, "image/svg+xml").documentElement;
    shadow.replaceChildren(drawing);
    const texts = [...drawing.querySelectorAll("text")].filter((one) => one.textContent.trim());
    return { drawing, texts };
  }

  function* layoutFaults({ drawing, texts }, size) {
    const sheet = drawing.getBoundingClientRect();
    if (Math.abs(sheet.width - WIDTHS[size]) > 1) yield `it is ${sheet.width} px wide`;
    const boxes = texts.map((text) => text.getBoundingClientRect());
    for (const [index, text] of texts.entries()) {
      const box = boxes[index];
      const outside =
        box.left < -1 ||
        box.top < -1 ||
        box.right > sheet.right + 1 ||
        box.bottom > sheet.bottom + 1;
      if (outside) yield `“${text.textContent}” is cut off`;
      const { a, b } = text.getScreenCTM();
      for (const run of [text, ...text.querySelectorAll("tspan")]) {
        const type = Number.parseFloat(getComputedStyle(run).fontSize) * Math.hypot(a, b);
        if (type < leastType(size) - 0.01) yield `“${run.textContent}” is only ${type} px`;
      }
      for (const [earlier, other] of boxes.slice(0, index).entries()) {
        const apart =
          other.left > box.right ||
          box.left > other.right ||
          other.top > box.bottom ||
          box.top > other.bottom;
        if (!apart && overlap(text, texts[earlier]))
          yield `“${text.textContent}” overprints “${texts[earlier].textContent}”`;
      }
    }
  }

  /** In the first text's own coordinates, so that slanted labels are judged by their true shape. */
  function overlap(text, other) {
    const [a, b] = [text.getBBox(), other.getBBox()];
    const move = text.getScreenCTM().inverse().multiply(other.getScreenCTM());
    const corners = [new DOMPoint(b.x, b.y), new DOMPoint(b.x + b.width, b.y + b.height)];
    const [p, q] = corners.map((corner) => corner.matrixTransform(move));
    const shared = (axis, length) =>
      Math.min(a[axis] + length, Math.max(p[axis], q[axis])) -
      Math.max(a[axis], Math.min(p[axis], q[axis]));
    const height = Math.min(a.height, b.height);
    return shared("x", a.width) > height / 6 && shared("y", a.height) > height / 3;
  }

  /** Every word that the page shows in the picture must be in the file. */
  function* contentFaults({ drawing, texts }, picture) {
    const written = squeezed(texts.map((text) => text.textContent).join(""));
    const title = picture.caption.textContent;
    if (drawing.querySelector("title").textContent !== title) yield "its title differs";
    // A plot chooses its ticks, and which labels fit, by its size. Tokens draws other parts.
    const unsaved =
      ".tg-plot, .tg-bars-ticks, [data-page-only], .tg-readout, .tg-map-readout, .tg-tokens .tg-stats, .tg-score > small, style";
    // A journey that starts with “…” has left out its first tokens.
    const isLeftOut = (element) =>
      written.includes("Embeddings…") && element.closest(".tg-journey-token:not(:last-child)");
    for (const part of [picture.caption, picture.body, picture.footer]) {
      const walker = document.createTreeWalker(part, NodeFilter.SHOW_TEXT);
      while (walker.nextNode()) {
        const { data, parentElement } = walker.currentNode;
        const isShown =
          !parentElement.closest(unsaved) &&
          !isLeftOut(parentElement) &&
          parentElement.checkVisibility({ visibilityProperty: true });
        if (isShown && !written.includes(squeezed(data))) yield `“${data}” is missing`;
      }
    }
    const points = (holder) => holder.querySelectorAll(".point, .tg-point").length;
    if (points(drawing) !== points(picture.body) && !picture.body.querySelector("canvas"))
      yield `it has ${points(drawing)} points, and the page ${points(picture.body)}`;
  }

  function* portabilityFaults(source) {
    const unknown =
      /<(image|foreignObject|script)|system-ui|ui-monospace|font-weight(="|: ?)(?!bold|normal)\w+|(fill|stroke)(="|: ?)(rgba|color|oklab|var)/;
    if (unknown.test(source)) yield `it holds ${source.match(unknown)[0]}`;
  }

  const found = {};
  for (const picture of tokenglassPictures.pictures()) {
    const name = `${picture.key}: ${picture.title()}`;
    if (skipped.includes(name)) continue;
    const [faults, tables] = [[], []];
    const [shownStep, last] = [picture.step(), Math.max(picture.steps() - 1, 0)];
    for (let step = 0; step <= last; step++)
      tables.push(await (await picture.render({ format: "csv", step })).text());
    for (const size of sizes) {
      const { file, warning } = await exportPicture(picture, { size, footer: false });
      const source = await file.text();
      const isTooFull = warning.includes("too full");
      const all = [...layoutFaults(mount(source), size), ...portabilityFaults(source)];
      faults.push(...[...(isTooFull ? [warning] : []), ...all].map((fault) => `${size}: ${fault}`));
    }
    for (const step of new Set([Math.floor(last / 2), shownStep])) {
      // Drawn before the page goes there, as a deck does it; and high enough for all of it.
      const file = await picture.render({ step, size: { width: 1920, height: 6000 } });
      if (last) picture.player.jump(step);
      do await new Promise((resolve) => setTimeout(resolve, last ? 300 : 0));
      while (!document.documentElement.hasAttribute("data-ready"));
      const all = [...contentFaults(mount(await file.text()), picture)];
      faults.push(...all.map((fault) => `step ${step}: ${fault}`));
    }
    found[name] = { key: picture.key, faults, tables };
  }
  stage.remove();
  return found;
};
