// What every page does.
import { find, findAll, hideTipOnScroll, html } from "./dom.js";
import { fragment } from "./fragment.js";
import { markReasons, watchTheme } from "./theme.js";

/** Says of each table whether it has columns off the screen. */
function watchTables() {
  const observer = new ResizeObserver((entries) => requestAnimationFrame(() => {
    for (const { target } of entries) {
      const frame = target.closest(".scroll");
      frame?.classList.toggle("wider", frame.scrollWidth > frame.clientWidth + 1);
    }
  }));
  for (const watched of findAll(".scroll, .scroll table")) observer.observe(watched);
}

/** A browser would break a line at the dash of an option, which is then easy to copy wrongly. */
function keepOptionsWhole() {
  for (const { lastChild: text } of findAll(".finding .advice, .finding .evidence code, .note")) {
    if (text instanceof Text) text.replaceWith(...text.data.split(/(\S*-\S+)/).map((part, i) => (i % 2 ? html("span", { class: "word" }, part) : part)));
  }
}

/** A page that grew shorter than its reader has scrolled would slide down, and take the button along. */
function holdScrollOnClick() {
  addEventListener("click", ({ target }) => {
    if (target instanceof Element && target.closest("button, label")) find("main").style.minHeight = `${Math.ceil(scrollY + innerHeight)}px`;
  }, { capture: true });
}

/**
 * Brings the page to life.
 * @param {import("./fragment.js").Linkable[]} parts
 */
export async function startPage(parts) {
  watchTheme();
  watchTables();
  markReasons();
  keepOptionsWhole();
  hideTipOnScroll();
  holdScrollOnClick();
  await fragment.start(parts);
  document.body.dataset.ready = "";
}
