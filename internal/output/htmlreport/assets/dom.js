// Elements. Text only ever enters the page as text nodes.

/**
 * Returns the element that the template has for a selector.
 * @param {string} selector
 * @param {ParentNode} [within]
 * @returns {HTMLElement}
 */
export function find(selector, within = document) {
  const found = within.querySelector(selector);
  if (!(found instanceof HTMLElement)) throw new Error(`the page has no ${selector}`);
  return found;
}

/**
 * @param {string} selector
 * @param {ParentNode} [within]
 */
export function findAll(selector, within = document) {
  return [...within.querySelectorAll(selector)].filter((e) => e instanceof HTMLElement);
}

/** @typedef {Record<string, string | number | boolean>} Attributes */

/**
 * @template {Element} E
 * @param {E} target
 * @param {Attributes} attributes
 * @param {(Node | string)[]} children
 */
function fill(target, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) target.setAttribute(name, String(value));
  target.append(...children);
  return target;
}

/**
 * @param {keyof HTMLElementTagNameMap} tag
 * @param {Attributes} attributes
 * @param {...(Node | string)} children
 */
export function html(tag, attributes, ...children) {
  return fill(document.createElement(tag), attributes, children);
}

/**
 * @param {keyof SVGElementTagNameMap} tag
 * @param {Attributes} attributes
 * @param {...Node} children
 */
export function svg(tag, attributes, ...children) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/** How far the page was scrolled when the tip was placed. */
let tipScroll = 0;

/**
 * Shows a heading and lines of text beside a point of the window.
 * @param {number} x
 * @param {number} y
 * @param {(Node | string)[]} heading
 * @param {string[]} lines
 */
export function showTip(x, y, heading, lines) {
  const tip = find("#tip");
  tip.replaceChildren(html("p", {}, ...heading), ...lines.map((line) => html("p", {}, line)));
  tip.hidden = false;
  tipScroll = scrollY;
  tip.style.left = "0";
  const margin = 14;
  const { width, height } = tip.getBoundingClientRect();
  const { clientWidth, clientHeight } = document.documentElement;
  tip.style.left = `${Math.max(4, x + margin + width < clientWidth ? x + margin : x - margin - width)}px`;
  tip.style.top = `${Math.max(4, y + margin + height < clientHeight ? y + margin : y - margin - height)}px`;
}

export function hideTip() {
  find("#tip").hidden = true;
}

/** The event of a scroll comes late, so a key that scrolls to something has placed its tip by then. */
export function hideTipOnScroll() {
  addEventListener("scroll", () => scrollY !== tipScroll && hideTip(), { passive: true });
}

/**
 * Has a screen reader say something.
 * @param {string} text
 */
export function speak(text) {
  find("#spoken").textContent = text;
}
