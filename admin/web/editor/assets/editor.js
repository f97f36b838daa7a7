"use strict";
// The editor's page: a card for each block of the text, the source, and saving.

const doc = new TriggerDocument(showReview, showFailure);
const tryout = new TryoutPanel(doc);
const source = byId("source");
let cards = [];

class Card {
  constructor(block) {
    this.block = block;
    this.key = Card.keyOf(block);
    const tool = (text, label, click) => html("button", { class: "plain", "aria-label": label, title: label, click }, text);
    [this.heading, this.note, this.outcome] = [html("h3"), html("p", { class: "comment" }), html("div", { class: "outcome-words" })];
    this.line = html("button", { class: "plain line", title: "Show it in the source", click: () => showInSource(this.block, this.block.source.length) });
    this.up = tool("↑", "Move up", () => this.move(-1, this.up));
    this.down = tool("↓", "Move down", () => this.move(1, this.down));
    const rule = structuredClone(block.rule);
    const changed = (field) => doc.later(this, () => this.change({ kind: "rule", rule }, field));
    this.node = html("section", { class: "panel block" },
      html("header", {}, this.heading, this.line, this.up, this.down, tool("Delete", "Delete", () => this.remove())),
      this.note,
      rule
        ? new RuleForm(rule, doc.game, changed).node
        : [html("pre", { tabindex: 0 }, block.source), html("p", { class: "muted small" }, "The menus cannot express this, so it stays as it is written. Edit it in the source.")],
      this.outcome);
  }

  static keyOf({ rule, source }) {
    return `${Boolean(rule)} ${source}`;
  }

  // Nothing happens if an earlier change has taken this card away.
  async change(change, field, offset = 0) {
    const index = cards.indexOf(this);
    if (index >= 0) await doc.edit({ change: { ...change, index: index + offset } }, field);
  }

  move(way, button) {
    doc.later(button, async () => {
      await this.change({ kind: "swap" }, null, Math.min(way, 0));
      (button.disabled ? this.line : button).focus();
    });
  }

  remove() {
    doc.later(this.node, async () => {
      const index = cards.indexOf(this);
      await this.change({ kind: "remove" });
      (cards[index]?.line ?? byId("add-trigger")).focus();
    });
  }

  show(block, title, isFirst, isLast) {
    [this.block, this.key] = [block, Card.keyOf(block)];
    const shown = JSON.stringify([block, title, isFirst, isLast]);
    if (shown === this.shown) return;
    this.shown = shown;
    this.node.setAttribute("aria-label", title);
    this.node.classList.toggle("faulty", Boolean(block.error));
    fill(this.heading, title);
    fill(this.line, `line ${block.line}`);
    fill(this.note, block.note).hidden = !block.note;
    [this.up.disabled, this.down.disabled] = [isFirst, isLast];
    fill(this.outcome, block.error && html("p", { class: "problem" }, block.error.message), block.readings.map((text) => html("p", { class: "reading" }, text)));
  }
}

// A card outlives a change that leaves its menus right, and so keeps its focus and its caret.
function showCards(blocks, change) {
  const inPlace = change?.kind === "rule" && change.index !== undefined;
  const spare = Map.groupBy(cards, (card) => card.key);
  cards = blocks.map((block, at) => (inPlace ? cards[at] : spare.get(Card.keyOf(block))?.shift()) ?? new Card(block));
  let triggers = 0;
  blocks.forEach((block, at) => {
    const title = !block.rule ? "Code" : block.rule.groups.length ? `Trigger ${++triggers}` : "At the start";
    cards[at].show(block, title, at === 0, at === blocks.length - 1);
  });
  const [list, kept] = [byId("cards"), new Set(cards.map((card) => card.node))];
  for (const node of [...list.children]) if (!kept.has(node)) node.remove();
  let next = list.firstChild;
  for (const { node } of cards) {
    if (node === next) next = next.nextSibling;
    else list.insertBefore(node, next);
  }
  [list.hidden, byId("empty").hidden] = [!cards.length, cards.length > 0];
}

function showReview({ text, mission, blocks }, change, field) {
  if (source.value !== text && !doc.isWaiting(source) && field !== source) source.value = text;
  for (const name of ["title", "description"]) {
    if (field !== byId(name) && !doc.isWaiting(byId(name))) byId(name).value = mission[name];
  }
  showCards(blocks, change);
  const errors = blocks.flatMap((block) => block.error ?? []);
  const problem = (error) => html("button", { class: "problem", click: () => showInSource(error, 1) }, `Line ${error.line}: ${error.message}`);
  fill(byId("problems"), errors.map(problem));
  showBadge("verdict", errors.length ? `${errors.length} error${errors.length > 1 ? "s" : ""}` : "No errors", errors.length ? "cheating" : "good");
  if (byId("notice").dataset.passing) showNotice(null);
  showState();
  tryout.markStale();
}

function showBadge(id, text, tone) {
  if (byId(id).textContent !== text) Object.assign(fill(byId(id), text), { className: `badge ${tone}`, hidden: false });
}

const isUnsaved = () => doc.text !== doc.saved || source.value !== doc.saved;

function showState() {
  if (isUnsaved()) showBadge("saved", "Not saved", "warning");
  else showBadge("saved", doc.version ? "Saved" : "New file", doc.version ? "good" : "");
  [byId("undo").disabled, byId("redo").disabled] = [!doc.past.length, !doc.future.length];
}

// A notice that is `passing` goes with the next change.
function showNotice(text, { buttons = [], passing = false } = {}) {
  const notice = fill(byId("notice"), html("span", {}, text), buttons);
  notice.hidden = !text;
  notice.dataset.passing = passing ? "yes" : "";
}

function downloadButton() {
  const click = () => {
    const href = URL.createObjectURL(new Blob([source.value], { type: "application/octet-stream" }));
    html("a", { href, download: byId("file-name").textContent }).click();
  };
  return html("button", { click }, "Download my text");
}

function showFailure(error) {
  if (error instanceof Disconnected) {
    showNotice("The editor has stopped, so nothing more can be changed or saved. Run the command again.", { buttons: [downloadButton()], passing: true });
  } else if (error instanceof Refused) {
    showNotice(`Not done: ${error.message}.`, { buttons: isUnsaved() ? [downloadButton()] : [], passing: true });
    const blocks = cards.map((card) => card.block);
    cards = []; // Their menus may show a change that was not made.
    showCards(blocks);
  } else reportError(error);
  showState();
}

// The checker counts columns in characters, and a text area in UTF-16 units.
function showInSource({ line, column }, length) {
  const lines = source.value.split("\n");
  const start = [...lines.slice(0, line - 1), [...(lines[line - 1] ?? "")].slice(0, column - 1).join("")].join("\n").length;
  source.setSelectionRange(start, start);
  source.focus(); // Scrolls to the caret.
  source.setSelectionRange(start, start + length);
}

function addRule(makeRule) {
  doc.later(makeRule, async () => {
    const before = new Set(cards);
    await doc.edit({ change: { kind: "rule", rule: makeRule((name) => namedCommand(name, doc.game.menus)) } });
    cards.find((card) => !before.has(card))?.node.querySelector("select")?.focus();
  });
}

async function save() {
  if (source.value !== doc.text) await doc.edit({ text: source.value }, source); // It may have been refused.
  const { changedOnDisk, recoded } = await doc.save();
  const reload = () => doc.later("reload", async () => {
    await doc.open("file");
    showNotice("This is the file as it is on disk. Undo brings your text back.", { passing: true });
  });
  const buttons = [html("button", { click: reload }, "Load the file from disk"), downloadButton()];
  if (changedOnDisk) showNotice("Not saved: the file has changed on disk since it was opened here.", { buttons });
  else if (recoded) showNotice("Saved as UTF-8, because the file’s own encoding cannot hold this text.", { passing: true });
  else showNotice(null);
  showState();
}

async function chooseGame() {
  try {
    await doc.chooseGame(byId("game").value);
  } finally {
    byId("game").value = doc.game?.name ?? "";
  }
  byId("no-game").hidden = Boolean(doc.game.name);
  tryout.setGame(doc.game);
  cards = [];
  await (doc.opened ? doc.refresh() : doc.open("file?draft"));
}

function onKey(event) {
  if (!(event.ctrlKey || event.metaKey) || event.altKey || byId("picker").open) return;
  const key = event.key.toLowerCase();
  const typing = event.target.matches("textarea, input[type=number], input[type=text]");
  const button = key === "s" ? "save" : typing ? null : key === "y" ? "redo" : key === "z" ? (event.shiftKey ? "redo" : "undo") : null;
  if (!button) return;
  event.preventDefault();
  byId(button).click();
}

source.oninput = () => doc.later(source, () => doc.edit({ text: source.value }, source));
for (const kind of ["title", "description"]) {
  const field = byId(kind);
  field.oninput = () => doc.later(field, () => doc.edit({ change: { kind, value: field.value } }, field));
}
byId("title").onkeydown = (event) => event.key !== "Enter";
byId("game").onchange = () => doc.later("game", chooseGame);
byId("add-trigger").onclick = () => addRule((named) => ({ groups: [[named("if-kills")]], actions: [named("action-victory")] }));
byId("add-opening").onclick = () => addRule((named) => ({ groups: [], actions: [named("add-message")] }));
byId("undo").onclick = () => doc.later({}, () => doc.step(doc.past, doc.future));
byId("redo").onclick = () => doc.later({}, () => doc.step(doc.future, doc.past));
byId("save").onclick = () => doc.later("save", save);
addEventListener("keydown", onKey);
addEventListener("beforeunload", (event) => (isUnsaved() || doc.busy) && event.preventDefault());
doc.later("game", chooseGame);
