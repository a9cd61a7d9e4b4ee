/** Runs in the page for scripts/sweep_pictures.py, and finds what is wrong with fitted pictures. */
async () => {
  const { withSheet, traced } = await tokenglassPictures.exports();
  const styles = document.querySelector("link[href$='/style.css']").href;
  const { set } = await import(new URL("core/store.js", styles));
  const { untilReady } = await import(new URL("core/status.js", styles));
  // Each size's width, its height (in print, the most) and its least type, in pixels.
  const SIZES = {
    slide: [1920, 1080, 24],
    "4:3": [1440, 1080, 24],
    square: [1080, 1080, 24],
    column: [990, 2700, (7 * 300) / 72],
    page: [2100, 2700, (7 * 300) / 72],
  };
  const FOOTERS = ".tg-foot, .tg-sheet-footer";
  const squeezed = (text) => text.replace(/[\s\u200b\u200e\u200f]/g, "");
  const quoted = (text) => `“${text.trim().slice(0, 30)}”`;

  /** List the text nodes that show. */
  function textsIn(root) {
    const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
    const nodes = [];
    while (walker.nextNode()) nodes.push(walker.currentNode);
    const shows = ({ data, parentElement }) =>
      squeezed(data) &&
      !parentElement.closest("style, option, defs") &&
      parentElement.checkVisibility({ visibilityProperty: true, opacityProperty: true });
    return nodes.filter(shows);
  }

  /** Tell whether two lines overprint. Slanted labels are judged in their own coordinates. */
  function overprint(one, other) {
    let [a, b] = [one.box, other.box];
    const [first, second] = [one.element.closest("text"), other.element.closest("text")];
    if (first && first === second) return false;
    if (first && second) {
      const move = first.getScreenCTM().inverse().multiply(second.getScreenCTM());
      const { x, y, width, height } = second.getBBox();
      const [p, q] = [new DOMPoint(x, y), new DOMPoint(x + width, y + height)].map((corner) =>
        corner.matrixTransform(move),
      );
      [a, b] = [DOMRect.fromRect(first.getBBox()), new DOMRect(p.x, p.y, q.x - p.x, q.y - p.y)];
    }
    const height = Math.min(a.bottom - a.top, b.bottom - b.top);
    const across = Math.min(a.right, b.right) - Math.max(a.left, b.left);
    const down = Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top);
    return across > height / 6 && down > height / 3;
  }

  function* layoutFaults(root, frame, least) {
    const range = document.createRange();
    const lines = [];
    for (const node of textsIn(root)) {
      const element = node.parentElement;
      const type = Number.parseFloat(getComputedStyle(element).fontSize);
      // A download raises an exponent to the least type as it is traced.
      const isExponent = element.matches("tspan[style*='%']");
      if (type < least - 0.05 && !element.closest(FOOTERS) && !isExponent)
        yield `its type is ${type.toFixed(1)} px`;
      const plot = element.closest(".tg-plot")?.getBoundingClientRect();
      range.selectNodeContents(node);
      for (const box of range.getClientRects()) {
        if (!box.width) continue;
        // A line's box reaches a little past its letters.
        const isOutside = ({ left, top, right, bottom }) =>
          box.left < left - 2 ||
          box.right > right + 2 ||
          box.top < top - type / 4 ||
          box.bottom > bottom + type / 4;
        if (isOutside(frame) || (plot && isOutside(plot))) yield `${quoted(node.data)} is clipped`;
        lines.push({ node, element, box });
      }
    }
    lines.sort((a, b) => a.box.top - b.box.top);
    for (const [index, one] of lines.entries()) {
      for (const other of lines.slice(index + 1)) {
        if (other.box.top > one.box.bottom) break;
        const isNear = other.box.left < one.box.right && one.box.left < other.box.right;
        // The letters of one joined word may share their room, though their tokens differ.
        const isJoined = one.element.closest(".tg-running") && other.element.closest(".tg-running");
        if (isNear && one.node !== other.node && !isJoined && overprint(one, other))
          yield `${quoted(one.node.data)} overprints ${quoted(other.node.data)}`;
      }
    }
  }

  /** List the tokens and names of the title that the page draws outside its plots. */
  function namedBy({ caption, body }) {
    const tokens = [...caption.querySelectorAll(".tg-chip")].map((chip) => chip.textContent);
    const names = [...body.querySelectorAll("strong, .tg-heading, .tg-bars-label, td:first-child")]
      .map((one) => one.textContent)
      .filter((name) => name.length > 3 && ` ${caption.textContent} `.includes(` ${name} `));
    const drawn = textsIn(body).filter((node) => !node.parentElement.closest(".tg-plot"));
    return [...new Set([...tokens.slice(0, 4), ...names])].filter(
      (name) => name.length < 20 && drawn.some(({ data }) => data === name),
    );
  }

  function* contentFaults(body, named) {
    for (const name of named)
      if (!body.textContent.includes(name)) yield `${quoted(name)} is in the title, but not drawn`;
    if (body.querySelector('[data-keep="end"] > .tg-gap:last-child'))
      yield "a prompt has lost its end";
  }

  /** Every word and point on the page must be in a file that was not shortened. */
  function* differences({ body, caption }, drawing) {
    const written = squeezed([...drawing.querySelectorAll("text")].map((one) => one.textContent).join(""));
    // A plot chooses its ticks by its size, a journey its tokens, and Tokens draws other parts.
    const bySize = ".tg-plot, .tg-bars-ticks, .tg-journey-token, .tg-map-readout, .tg-tokens .tg-body";
    for (const { data, parentElement } of [...textsIn(caption), ...textsIn(body)])
      if (!parentElement.closest(bySize) && !written.includes(squeezed(data)))
        yield `${quoted(data)} is on the page, but not in the file`;
    const points = (holder) => holder.querySelectorAll(".point, .tg-point").length;
    if (points(drawing) !== points(body) && !body.querySelector("canvas"))
      yield `the file has ${points(drawing)} points, and the page ${points(body)}`;
  }

  async function settle() {
    await new Promise(requestAnimationFrame);
    await new Promise(requestAnimationFrame);
    await untilReady();
  }

  const pictureCalled = (key) => tokenglassPictures.pictures().find((one) => one.key === key);
  const firstFew = (faults) => [...new Set(faults)].slice(0, 3);
  const seen = new Set();
  const named = new Map();

  window.pictureSweep = {
    /** Give the keys and titles of the page's pictures that no earlier view has had. */
    async newPictures() {
      const found = {};
      for (const picture of tokenglassPictures.pictures()) {
        // The middle of an animation has the most going on.
        if (picture.steps() > 1) picture.player.jump(Math.floor(picture.steps() / 2));
        await settle();
        const identity = JSON.stringify([picture.key, picture.title(), picture.footer.textContent]);
        if (!seen.has(identity)) found[picture.key] = picture.title();
        seen.add(identity);
        named.set(picture.key, namedBy(picture));
      }
      return found;
    },

    /** Check a download of one size. With `withSvg`, also give its SVG. */
    download: (key, size, withSvg) =>
      withSheet(pictureCalled(key), { size }, async (sheet) => {
        const [width, height, least] = SIZES[size];
        const frame = sheet.element.getBoundingClientRect();
        const faults = [
          ...layoutFaults(sheet.element, frame, least),
          ...contentFaults(sheet.body, named.get(key)),
        ];
        const isExact = least === 24 ? frame.height === height : frame.height <= height;
        if (frame.width !== width || !isExact) faults.push(`it is ${frame.width}×${frame.height}`);
        if (!withSvg) return { faults: firstFew(faults), svg: "" };
        const { drawing, warning } = await traced(sheet);
        if (!warning) faults.push(...differences(pictureCalled(key), drawing));
        return { faults: firstFew(faults), svg: new XMLSerializer().serializeToString(drawing) };
      }),

    /** Put a picture on stage, and check it. */
    async present(key, least) {
      set({ present: "1", screen: key }, { browserOnly: true });
      await settle();
      const { figure, body } = pictureCalled(key);
      const screen = new DOMRect(0, 0, innerWidth, innerHeight);
      const faults = [...layoutFaults(figure, screen, least), ...contentFaults(body, named.get(key))];
      const page = document.querySelector(".tg-page");
      if (!figure.hasAttribute("data-shown")) faults.push("it is not on stage");
      if (page.scrollHeight > page.clientHeight + 1) faults.push("the screen scrolls");
      return firstFew(faults);
    },
  };
};
