"use strict";
// What every page has: the theme, building elements, and refreshing under `referee watch`.

const byId = (id) => document.getElementById(id);
const pause = (milliseconds) => new Promise((done) => setTimeout(done, milliseconds));

// Strings become text nodes, so nothing that a bot wrote is ever read as markup.
function fill(node, ...children) {
  node.replaceChildren(...children.flat(Infinity).filter((child) => child || child === 0));
  return node;
}

function build(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") node.addEventListener(name, value);
    else if (value !== undefined) node.setAttribute(name, value);
  }
  return fill(node, children);
}

const html = (tag, attributes = {}, ...children) =>
  build(document.createElement(tag), attributes, children);
const svg = (tag, attributes = {}, ...children) =>
  build(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

function rememberedTheme(chosen) {
  try {
    if (chosen) localStorage.setItem("referee-theme", chosen);
    return localStorage.getItem("referee-theme");
  } catch {
    return chosen; // Some browsers give a page on disk no storage.
  }
}

function setUpTheme() {
  const root = document.documentElement.dataset;
  const system = matchMedia("(prefers-color-scheme: dark)");
  root.theme = rememberedTheme() ?? "";
  byId("theme").onclick = () => {
    const dark = root.theme ? root.theme === "dark" : system.matches;
    root.theme = rememberedTheme(dark ? "light" : "dark");
  };
}

function replaceKeepingFocus(old, fresh) {
  const active = document.activeElement;
  const identity = (node) => node.getAttribute("href") ?? node.parentNode.id;
  const likeActive = (root) => [...root.querySelectorAll(active.localName)].filter((node) => identity(node) === identity(active));
  const at = likeActive(old).indexOf(active);
  old.replaceWith(fresh);
  likeActive(fresh)[at]?.focus({ preventScroll: true });
}

async function keepFresh() {
  const scrollers = () => [...document.querySelectorAll(".scroll")];
  let shown = null;
  for (;;) {
    await pause(1000);
    if (document.hidden) continue;
    const response = await fetch(location.pathname).catch(() => null);
    const text = response?.ok ? await response.text().catch(() => null) : null;
    byId("connection").hidden = text !== null;
    if (text === null || text === shown) continue;
    shown = text;
    const page = new DOMParser().parseFromString(text, "text/html");
    const fresh = page.querySelector("main");
    // The contest has begun, and the page that waited for it has none of its links.
    if (page.querySelector("nav")?.textContent !== document.querySelector("nav")?.textContent) location.reload();
    const main = document.querySelector("main");
    const opened = new Set([...main.querySelectorAll("details[open]")].map((node) => node.id));
    for (const node of fresh.querySelectorAll("details")) node.open = opened.has(node.id);
    if (fresh.isEqualNode(main)) continue;
    const places = scrollers().map((node) => [node.scrollLeft, node.scrollTop]);
    replaceKeepingFocus(main, fresh);
    scrollers().forEach((node, at) => node.scrollTo(...(places[at] ?? [0, 0])));
  }
}

setUpTheme();
if ("live" in document.body.dataset) keepFresh();
