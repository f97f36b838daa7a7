"use strict";
// Offers a person the choices that the server listed. It knows no rules: a move is its clicks.

const MOVES_LISTED = 200;
const MOVES_SPELT_OUT = 6;
const DIRECTION_KEYS = { w: "up", a: "left", s: "down", d: "right" };

class Chooser {
  #prompt = null;
  #picked = [];

  // `send` takes a prompt's id, the indexes of a section and a choice, and any text typed.
  constructor(viewer, send) {
    this.viewer = viewer;
    this.send = send;
    addEventListener("keydown", (event) => event.key === "Escape" && this.#narrow([]));
    addEventListener("keydown", (event) => {
      if (event.repeat || event.altKey || event.ctrlKey || event.metaKey || event.target.matches?.("input, select")) return;
      const move = this.#directions().find((choice) => choice.label === DIRECTION_KEYS[event.key.toLowerCase()]);
      if (move && viewer.at === viewer.last) this.#take(move);
    });
  }

  #directions() {
    return this.#prompt ? this.#fitting([]).filter((move) => Object.values(DIRECTION_KEYS).includes(move.label)) : [];
  }

  offer(prompt) {
    if (prompt?.id === this.#prompt?.id) return;
    this.#prompt = prompt;
    prompt?.sections.forEach(({ choices }, section) =>
      choices.forEach((choice, index) => (choice.address = [prompt.id, section, index])));
    this.#narrow([]);
  }

  // Choices are for the present, so they are put away while the person looks back.
  draw() {
    const { viewer } = this;
    const open = this.#prompt && viewer.at === viewer.last;
    viewer.preview = viewer.picking = null;
    showPanel("choices", open, () => [
      html("h2", {}, "Your turn"),
      this.#prompt.sections.map(({ title, choices }) => [
        html("h3", {}, title),
        choices[0].box ? this.#textBox(choices[0]) : choices[0].clicks ? this.#moveList(choices) : html("div", { class: "offers" }, choices.map((choice) => this.#button(choice))),
      ]),
    ]);
    if (!open) return;
    const next = this.#fitting(this.#picked).map((move) => move.clicks[this.#picked.length]);
    viewer.picking = { picked: this.#picked, open: new Set(next.filter(Boolean)), pick: (cell) => this.#pick(cell) };
  }

  #fitting(cells) {
    const moves = this.#prompt.sections.flatMap((section) => section.choices).filter((choice) => choice.clicks);
    return moves.filter((move) => cells.every((cell, at) => move.clicks[at] === cell));
  }

  #pick(cell) {
    const again = this.#picked.length === 1 && this.#picked[0] === cell;
    const cells = [[...this.#picked, cell], again ? [] : [cell], []].find((path) => this.#fitting(path).length);
    const fitting = this.#fitting(cells);
    if (cells.length && fitting.length === 1 && fitting[0].clicks.length === cells.length) this.#take(fitting[0]);
    else this.#narrow(cells);
  }

  #narrow(cells) {
    this.#picked = cells;
    this.draw();
    this.viewer.drawStage();
  }

  #take(choice) {
    if (choice.confirm && !confirm(choice.confirm)) return;
    this.offer(null);
    this.send(...choice.address, choice.box?.text ?? "");
  }

  #textBox(choice) {
    const { box } = choice;
    const input = html("input", { type: "text", value: box.text, placeholder: box.example && `Such as ${box.example}`,
      "aria-label": "Your move", autocomplete: "off", spellcheck: "false", input: () => (box.text = input.value),
      keydown: (event) => event.key === "Enter" && this.#take(choice) });
    queueMicrotask(() => input.focus({ preventScroll: true }));
    return [input, box.problem && html("p", { class: "bad small lines", role: "alert" }, box.problem), this.#button(choice)];
  }

  #moveList(choices) {
    const fitting = new Set(this.#fitting(this.#picked));
    const complete = (move) => move.clicks.length === this.#picked.length;
    const moves = choices.filter((move) => fitting.has(move)).sort((a, b) => complete(b) - complete(a));
    const list = html("div", { class: "offers moves" });
    const search = html("input", { type: "search", placeholder: moves.some((move) => move.clicks.length) ? `Pick on the board, or search ${moves.length} here` : `Search ${moves.length} moves`, "aria-label": "Search the legal moves" });
    const found = () => moves.filter((move) => `${move.label} ${move.words}`.toLowerCase().includes(search.value.trim().toLowerCase()));
    search.oninput = () => {
      const shown = found();
      fill(list, shown.slice(0, MOVES_LISTED).map((move) => this.#button(move, shown.length <= MOVES_SPELT_OUT)),
        shown.length > MOVES_LISTED && html("span", { class: "muted small" }, `and ${shown.length - MOVES_LISTED} more`));
    };
    search.onkeydown = (event) => {
      const typed = moves.find((move) => move.label === search.value.trim());
      if (event.key === "Enter" && typed) this.#take(typed);
    };
    search.oninput();
    return [search, list, this.#directions().length > 0 && html("p", { class: "note" }, "Or press W, A, S or D."), this.#picked.length > 0 && html("button", { class: "cancel", click: () => this.#narrow([]) }, "Pick again (Esc)")];
  }

  #button(choice, spelt = false) {
    const preview = (move) => () => {
      if (!choice.marks || !this.#prompt) return;
      this.viewer.preview = move;
      this.viewer.drawStage();
    };
    const attributes = {
      title: choice.words || undefined,
      class: choice.confirm ? "danger" : choice.clicks || choice.cards.length ? undefined : "primary",
      "data-choice": choice.label,
      click: (event) => event.detail < 2 && this.#take(choice), // A double click would answer the next question too.
      mouseenter: preview(choice), focus: preview(choice), mouseleave: preview(null),
    };
    return html("button", attributes, choice.cards.length > 0 && drawGroups(choice.cards), (spelt && choice.words) || choice.label);
  }
}
