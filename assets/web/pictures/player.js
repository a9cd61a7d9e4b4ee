/** Plays, pauses and steps an animation, all in the browser. The step is a parameter of the view. */

import { button, html, optionsOf } from "../core/dom.js";
import { get, set, subscribe } from "../core/store.js";

// How long a step shows at normal speed.
const STEP_MILLISECONDS = 900;

/**
 * Make a player, which calls `show` whenever the step changes.
 * @param {HTMLElement} figure The player goes under its title.
 * @param {(step: number) => unknown} show
 */
export function createPlayer(figure, show) {
  let [steps, step, timer] = [0, 0, 0];
  /** The step of an animation that is playing by itself, which leaves the link alone. @type {number | null} */
  let unasked = null;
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
  const speeds = ["0.5", "1", "2", "4"].map((value) => [value, `${value}×`]);
  const speed = html("select", { "aria-label": "Speed" }, ...optionsOf(speeds, "1"));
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

  /** Give the step to show. With none in the view it is the last, the finished result. */
  function wanted() {
    const asked = Number.parseInt(get("step") ?? "");
    return Math.max(Math.min(Number.isNaN(asked) ? (unasked ?? steps) : asked, steps - 1), 0);
  }

  function showPlace() {
    step = wanted();
    scrubber.max = String(steps - 1);
    scrubber.value = String(step);
    place.textContent = `${step} / ${steps - 1}`;
  }

  /** @param {number} next */
  function go(next) {
    unasked = null;
    set({ step: String(Math.max(Math.min(next, steps - 1), 0)) }, { browserOnly: true });
  }

  /** @param {number} next */
  function jump(next) {
    stop();
    go(next);
  }

  function start() {
    if (step >= steps - 1) go(0);
    play.textContent = "Pause";
    const wait = () => (timer = setTimeout(advance, STEP_MILLISECONDS / Number(speed.value)));
    const goesOn = () => step < steps - 1 && element.isConnected;
    const advance = () => {
      if (goesOn() && unasked === null) go(step + 1);
      else if (goesOn()) {
        unasked = step + 1;
        follow();
      }
      if (goesOn()) wait();
      else stop();
    };
    wait();
  }

  function stop() {
    clearTimeout(timer);
    timer = 0;
    unasked = null;
    play.textContent = "Play";
  }

  /** Stop playing. From here on the link holds the step that shows. */
  function pause() {
    if (timer || unasked !== null) jump(step);
  }

  function follow() {
    // Present, and a link that gives a step, take over from an animation that began by itself.
    if (unasked !== null && !mayAutoplay()) stop();
    if (!steps || wanted() === step) return;
    showPlace();
    show(step);
  }

  /** @param {KeyboardEvent} event */
  function onkeydown(event) {
    const next = { ArrowLeft: step - 1, ArrowRight: step + 1, Home: 0, End: steps - 1 }[event.key];
    if (next === undefined || event.target === speed) return;
    event.preventDefault();
    jump(next);
  }

  subscribe(figure, follow);

  return {
    /**
     * Take on a new animation. With `autoplay` and no step in the view, it plays from its start,
     * or waits there for a visitor who wants less motion.
     * @param {number} count
     */
    load(count, autoplay = false) {
      if (unasked !== null) stop();
      steps = count;
      if (count < 2) element.remove();
      else if (!element.isConnected) figure.firstElementChild?.after(element);
      if (autoplay && count > 1 && !timer && mayAutoplay()) unasked = 0;
      showPlace();
      if (unasked !== null && !matchMedia("(prefers-reduced-motion: reduce)").matches) start();
    },
    steps: () => steps,
    step: () => step,
    jump,
    pause,
  };
}

const mayAutoplay = () => get("step") === undefined && get("present") !== "1";
