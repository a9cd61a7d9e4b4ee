/** Lists how the page, as it stands in the window, falls short of opening on its result. */
() => {
  const faults = [];
  const page = document.querySelector(".tg-page");
  const all = (selector, within = page) =>
    [...within.querySelectorAll(selector)].filter((one) => one.checkVisibility());
  const box = (element) => element.getBoundingClientRect();
  const isPhone = innerWidth < 700;

  const [picture] = all(".tg-picture");
  if (picture) {
    const { top, bottom } = box(picture);
    if (top > innerHeight / 2) faults.push(`the picture starts at ${top}`);
    if (!isPhone && bottom > innerHeight) faults.push(`the picture ends at ${bottom}`);
    const above = (selector) => all(selector).filter((one) => box(one).bottom <= top);
    if (above("textarea, input:not([type=file], [inputmode=decimal])").length > 1)
      faults.push("several boxes");
    if (above("select, [inputmode=decimal]").length > 2) faults.push("several pickers");
    if (above("[type=checkbox], [type=range], .tg-control-tabs").length)
      faults.push("loose options");
    if (new Set(above(".tg-preset").map((one) => box(one).top)).size > 1)
      faults.push("several rows of presets");
    const answer = page.querySelector(".tg-answer").innerText;
    if (/[.?!] [A-Z]/.test(answer)) faults.push(`several sentences: ${answer}`);
    for (const said of [answer, picture.querySelector("figcaption").innerText])
      if (/\b(micro|course|o200k)\b/.test(said)) faults.push(`an unexplained name: ${said}`);
  }
  for (const choice of all(".tg-choice"))
    if (box(choice).bottom > innerHeight) faults.push(`a choice ends at ${box(choice).bottom}`);

  for (const one of all("h1, .tg-picture, .tg-menu, textarea"))
    if (box(one).right > innerWidth) faults.push(`${one.className} is too wide`);
  for (const one of all("textarea, .tg-menu"))
    if (one.scrollHeight > one.clientHeight + 1 || one.scrollWidth > one.clientWidth + 1)
      faults.push(`${one.className || "the box"} is cut short`);
  for (const one of all(".tg-scrolls:not([data-cue])"))
    if (one.scrollHeight > one.clientHeight + 1 || one.scrollWidth > one.clientWidth + 1)
      faults.push(`${one.className} hides something with no cue`);

  for (const holder of all("td, dd, .tg-answer")) {
    const texts = document.createTreeWalker(holder, NodeFilter.SHOW_TEXT);
    while (texts.nextNode()) {
      for (const { 0: number, index } of texts.currentNode.data.matchAll(/\d[\d,.]*[\d%]/g)) {
        const range = new Range();
        range.setStart(texts.currentNode, index);
        range.setEnd(texts.currentNode, index + number.length);
        if (range.getClientRects().length > 1) faults.push(`${number} wraps`);
      }
    }
  }
  for (const plot of all(".tg-plot:has(.legend)")) {
    const key = box(plot.querySelector(".legend"));
    const axis = plot.querySelector(".xtitle");
    if (isPhone && axis && key.top < box(axis).bottom - 1) faults.push("a legend is not under its plot");
    for (const label of all(".tg-plot-labels bdi, .annotation-text", plot)) {
      const { left, right, top, bottom } = box(label);
      if (left < key.right && key.left < right && top < key.bottom - 1 && key.top < bottom)
        faults.push(`${label.textContent} covers the legend`);
    }
  }

  if (
    isPhone &&
    all(".tg-toolbar button").some(
      (one) => one.innerText === "Present" && picture && box(one).top < box(picture).bottom,
    )
  )
    faults.push("Present is in the way");
  if (!all(".tg-widget-next_page a").length) faults.push("no link to the next page");
  return faults;
};
