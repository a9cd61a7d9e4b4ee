/** The menu of pages, like Streamlit's: beside the page, or over it on a phone. */

import { button, html, inPlace, optionsOf } from "../../core/dom.js";
import { tryStorage } from "../../core/stored.js";
import { setTheme } from "../../core/theme.js";
import { offlineControl } from "./offline.js";
import { addressQuery } from "../../core/store.js";
import { site, siteRoot } from "./site.js";

const THEME_KEY = "tokenglass-theme";
const [phone, prefersDark] = ["(max-width: 768px)", "(prefers-color-scheme: dark)"].map((query) =>
  matchMedia(query),
);

/** @param {(page: import("./site.js").Page) => void} open */
export function createMenu(open) {
  const links = new Map(site.pages.map((page) => [page, linkTo(page)]));
  const sections = [...new Set(site.pages.map((page) => page.section))].flatMap((section) => {
    const pages = site.pages.filter((page) => page.section === section);
    const items = pages.map((page) => html("li", {}, links.get(page)));
    return [
      html("p", {}, section),
      html("ul", { class: "tg-list", "aria-label": section }, ...items),
    ];
  });
  const opener = toggle("☰", "Open the menu", true);
  const closer = toggle("«", "Close the menu", false);
  const licences = html("a", { href: new URL("licences.txt", siteRoot).href }, "Licences");
  const panel = html(
    "nav",
    { class: "tg-site-panel", "aria-label": "Pages" },
    html("div", { class: "tg-site-name" }, "Tokenglass", closer),
    ...sections,
    html("div", { class: "tg-quiet tg-site-extras" }, themeChoice(), offlineControl, licences),
  );

  /** @param {boolean} isOpen */
  function setOpen(isOpen) {
    document.documentElement.toggleAttribute("data-menu", isOpen);
  }

  /** @param {string} sign @param {string} label @param {boolean} opens */
  function toggle(sign, label, opens) {
    const press = () => {
      setOpen(opens);
      (opens ? closer : opener).focus();
    };
    return button(sign, press, { class: "tg-site-toggle", "aria-label": label });
  }

  /** @param {import("./site.js").Page} page */
  function linkTo(page) {
    const onclick = inPlace(() => {
      if (phone.matches) setOpen(false);
      open(page);
    });
    return html("a", { href: siteRoot.pathname + page.path, onclick }, page.name);
  }

  setOpen(!phone.matches);
  phone.addEventListener("change", () => setOpen(!phone.matches));
  document.querySelector("main")?.addEventListener("click", () => phone.matches && setOpen(false));
  return {
    element: html(
      "div",
      { class: "tg tg-site-menu" },
      html("div", { class: "tg-site-bar" }, opener),
      panel,
    ),
    /** @param {import("./site.js").Page} current */
    showCurrent(current) {
      for (const [page, link] of links)
        link.setAttribute("aria-current", page === current ? "page" : "false");
    },
  };
}

function themeChoice() {
  const names = { system: "System", light: "Light", dark: "Dark" };
  const choice = html("select", {}, ...optionsOf(Object.entries(names)));
  const apply = () => {
    const isDark = choice.value === "system" ? prefersDark.matches : choice.value === "dark";
    setTheme(isDark ? "dark" : "light");
  };
  const asked = new URLSearchParams(addressQuery()).getAll("embed_options");
  const embedded = ["light", "dark"].find((theme) => asked.includes(`${theme}_theme`));
  choice.value = embedded ?? tryStorage(() => localStorage.getItem(THEME_KEY)) ?? "system";
  choice.addEventListener("change", () => {
    tryStorage(() => localStorage.setItem(THEME_KEY, choice.value));
    apply();
  });
  prefersDark.addEventListener("change", apply);
  apply();
  return html("label", {}, "Theme", choice);
}
