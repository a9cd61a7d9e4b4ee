/** A picture made of parts, with a player if it has frames. See engine/pictures/picture.py. */

import { drawParts } from "../pictures/parts/index.js";
import { plotsInView } from "../pictures/parts/plot.js";
import { unpacked } from "../pictures/parts/plot_view.js";
import { whileBusy } from "../core/status.js";
import { createFrame } from "../pictures/frame.js";
import { createPlayer } from "../pictures/player.js";

/** Get one step's data, as `Picture.at` does in Python. @param {Py.PictureProps} props @param {number} step @returns {Py.DataTable} */
function tableAt({ table, frames }, step) {
  const columns = frames[step]?.columns ?? table.columns;
  const rows = (frames[step]?.rows ?? table.rows).map((row) => [...row]);
  for (const [name, values] of Object.entries(frames[step]?.changed_columns ?? {})) {
    const column = columns.indexOf(name);
    unpacked(values).forEach((value, row) => (rows[row][column] = value));
  }
  return { columns, rows };
}

/**
 * Add a column that says whether each row's point is drawn, if a zoom or a legend hides some.
 * @param {Py.DataTable} table @param {Map<string, boolean>[]} views @returns {Py.DataTable}
 */
function withPointsInView({ columns, rows }, views) {
  const view = views.find((points) => rows.every(([point]) => points.has(String(point))));
  if (!view) return { columns, rows };
  return {
    columns: [...columns, "in the picture"],
    rows: rows.map((row) => [...row, view.get(String(row[0])) ? "yes" : "no"]),
  };
}

/** @param {HTMLElement} root @returns {(props: Py.PictureProps) => unknown} */
export function create(root) {
  root.classList.add("tg-result");
  /** @type {Py.PictureProps} */
  let props;

  /** @param {number} step @returns {import("../pictures/picture.js").Still} */
  function stillAt(step) {
    const { title, footer, parts } = props.frames[step] ?? {};
    const own = props.slide && frame.state().forSlide ? props.slide : props.parts;
    const [shown, all] = [props, [...(parts ?? []), ...own]];
    return {
      title: title ?? props.title,
      footer: footer ?? props.footer,
      table: () => withPointsInView(tableAt(shown, step), plotsInView(frame.body, step)),
      draw: (context) => drawParts(all, context),
    };
  }

  const frame = createFrame(root, stillAt);
  frame.player = createPlayer(frame.figure, () => whileBusy(() => frame.show()));

  return async (next) => {
    props = next;
    frame.hasSlideForm = Boolean(props.slide);
    frame.figure.toggleAttribute("data-main", props.main);
    frame.player?.load(props.frames.length, props.autoplay);
    await frame.show();
  };
}
