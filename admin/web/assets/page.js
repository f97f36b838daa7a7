"use strict";
// What every page has: the theme, building elements, and keeping a live page fresh.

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

function refresh(old, fresh) {
  const opened = new Map([...old.querySelectorAll("details[id]")].map((node) => [node.id, node.open]));
  for (const node of fresh.querySelectorAll("details[id]")) node.open = opened.get(node.id) ?? node.open;
  if (fresh.isEqualNode(old)) return;
  const scrollers = (root) => [...root.querySelectorAll(".scroll, pre")];
  const places = scrollers(old).map((node) => [node.scrollLeft, node.scrollTop]);
  replaceKeepingFocus(old, fresh);
  scrollers(fresh).forEach((node, at) => node.scrollTo(...(places[at] ?? [0, 0])));
}

// A page with a form marks the parts that may change, so that what was typed or chosen stays.
const freshParts = (page) => [...page.querySelectorAll(page.querySelector("[data-fresh]") ? "[data-fresh]" : "main")];

async function keepFresh() {
  let shown = null;
  for (let seconds = document.body.dataset.live; seconds; ) {
    await pause(seconds * 1000);
    if (document.hidden) continue;
    const response = await fetch(location.pathname + location.search).catch(() => null);
    if ([401, 403].includes(response?.status)) return location.reload(); // It says why.
    const text = response?.ok ? await response.text().catch(() => null) : null;
    byId("connection").hidden = text !== null;
    if (text === null || text === shown) continue;
    shown = text;
    const page = new DOMParser().parseFromString(text, "text/html");
    const [old, fresh] = [document, page].map(freshParts);
    // Such as when the contest has begun, and the page that waited for it has none of its links.
    const outline = (each) => [each.querySelector("nav")?.textContent, ...[...each.forms].map((form) => form.getAttribute("id"))].join();
    if (outline(page) !== outline(document) || old.length !== fresh.length) return location.reload();
    old.forEach((part, at) => refresh(part, fresh[at]));
    seconds = page.body.dataset.live;
  }
}

setUpTheme();
keepFresh();
