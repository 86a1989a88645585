// Strings become text nodes, so nothing from a user's file is ever parsed as HTML.
function el(tag, attributes = {}, ...children) {
  const isSvg = tag.startsWith("svg:");
  const element = isSvg
    ? document.createElementNS("http://www.w3.org/2000/svg", tag.slice(4))
    : document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, value);
    else if (value !== null && value !== false) element.setAttribute(name, value);
  }
  element.append(...children.flat(2).filter((child) => child !== null && child !== false));
  return element;
}

const find = (selector) => root.querySelector(selector);
const number = (value) => value.toLocaleString("en");
const count = (value, noun, plural = `${noun}s`) =>
  `${number(value)} ${value === 1 ? noun : plural}`;
