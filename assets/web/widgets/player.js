/** Play, pause, step and scrub, all in the browser. The step is a parameter of the view. */

import { button, html } from "../dom.js";
import { get, set, subscribe } from "../state/store.js";

const STEP_MILLISECONDS = 900;

/**
 * @param {HTMLElement} figure The player goes under its title.
 * @param {(step: number) => unknown} show
 */
export function createPlayer(figure, show) {
  let [steps, step, timer] = [0, 0, 0];
  const play = button("Play", () => (timer ? pause() : start()), {
    class: "tg-button tg-primary tg-play",
  });
  const scrubber = html("input", {
    type: "range",
    min: 0,
    "aria-label": "Step",
    oninput: () => jump(Number(scrubber.value)),
  });
  const place = html("span", { class: "tg-quiet" });
  const speed = html(
    "select",
    { "aria-label": "Speed" },
    ...["0.5", "1", "2", "4"].map((value) =>
      html("option", { value, selected: value === "1" }, `${value}×`),
    ),
  );
  const element = html(
    "div",
    { class: "tg-player", role: "group", "aria-label": "Animation", onkeydown },
    play,
    button("‹", () => jump(step - 1), { "aria-label": "Previous step" }),
    button("›", () => jump(step + 1), { "aria-label": "Next step" }),
    scrubber,
    place,
    speed,
  );

  /** With no step in the view, the last one shows: the finished result. */
  function wanted() {
    const asked = Number.parseInt(get("step") ?? "");
    return Math.max(Math.min(Number.isNaN(asked) ? steps : asked, steps - 1), 0);
  }

  function showPlace() {
    step = wanted();
    scrubber.max = String(steps - 1);
    scrubber.value = String(step);
    place.textContent = `${step} / ${steps - 1}`;
  }

  /** @param {number} next */
  function go(next) {
    set({ step: String(Math.max(Math.min(next, steps - 1), 0)) }, { browserOnly: true });
  }

  /** @param {number} next */
  function jump(next) {
    pause();
    go(next);
  }

  function start() {
    if (step >= steps - 1) go(0);
    play.textContent = "Pause";
    const wait = () => (timer = setTimeout(advance, STEP_MILLISECONDS / Number(speed.value)));
    const advance = () => {
      if (step < steps - 1 && element.isConnected) go(step + 1);
      if (step < steps - 1 && element.isConnected) wait();
      else pause();
    };
    wait();
  }

  function pause() {
    clearTimeout(timer);
    timer = 0;
    play.textContent = "Play";
  }

  /** @param {KeyboardEvent} event */
  function onkeydown(event) {
    const next = { ArrowLeft: step - 1, ArrowRight: step + 1, Home: 0, End: steps - 1 }[event.key];
    if (next === undefined || event.target === speed) return;
    event.preventDefault();
    jump(next);
  }

  subscribe(figure, () => {
    if (!steps || wanted() === step) return;
    showPlace();
    show(step);
  });

  return {
    /** Take on a new animation, and return the step to show. @param {number} count */
    load(count) {
      steps = count;
      if (count < 2) element.remove();
      else if (!element.isConnected) figure.firstElementChild?.after(element);
      showPlace();
      return step;
    },
  };
}
