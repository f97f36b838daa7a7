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
    const fresh = new DOMParser().parseFromString(text, "text/html").querySelector("main");
    const main = document.querySelector("main");
    if (fresh.isEqualNode(main)) continue;
    const places = scrollers().map((node) => [node.scrollLeft, node.scrollTop]);
    main.replaceWith(fresh);
    scrollers().forEach((node, at) => node.scrollTo(...(places[at] ?? [0, 0])));
  }
}

setUpTheme();
if ("live" in document.body.dataset) keepFresh();
