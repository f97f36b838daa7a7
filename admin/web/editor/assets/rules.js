"use strict";
// One rule as menus. Each control changes the rule in place, and then calls `changed`.
// A menu outlives its own change: a new one would forget the letters being typed to choose from it.

const ARGUMENT_NAMES = {
  PLAYER: "Who", SEAT: "Seat", OPERATOR: "Comparison", QUANTITY: "How many", SECONDS: "Plies", UNIT: "Unit",
  "OTHER-UNIT": "Next to", "UNIT-OR-LOCATION": "Where", RESOURCE: "Resource", LOCATION: "Place",
  INCREASING: "Direction", TEXT: "Text",
};
const A_PLACE = "a place on the board";

const option = (value, label) => html("option", { value }, label);

// With the arguments of `old` wherever they mean the same.
function newCommand(entry, menus, old) {
  const before = old ? [...menus.conditions, ...menus.actions].find(({ name }) => name === old.name).parameters : [];
  const value = (parameter) => old?.arguments[before.indexOf(parameter)] ?? menus.defaults[parameter];
  return { name: entry.name, arguments: entry.parameters.map(value), negated: old?.negated ?? false };
}

const namedCommand = (name, menus) =>
  newCommand([...menus.conditions, ...menus.actions].find((entry) => entry.name === name), menus);

class RuleForm {
  node = html("div", { class: "rule" });

  // `changed(field)` is given the control if it is being typed in.
  constructor(rule, game, changed) {
    Object.assign(this, { rule, menus: game.menus, board: game.board, changed });
    this.draw();
  }

  draw() {
    const { groups, actions } = this.rule;
    const doing = actions.map((_, at) => this.row(actions, at, `action-${at}`, this.menus.actions));
    if (!groups.length) return fill(this.node, html("span", { class: "keyword" }, "Do"), html("div", {}, doing));
    const addGroup = () => {
      groups.push([this.firstCondition()]);
      this.redraw(`condition-${groups.length - 1}-0`);
    };
    const addAction = () => {
      actions.push(namedCommand("add-message", this.menus));
      this.redraw(`action-${actions.length - 1}`);
    };
    const repeat = ({ target }) => ((this.rule.repeats = target.checked), this.changed());
    fill(
      this.node,
      groups.map((group, at) => [
        html("span", { class: "keyword" }, at ? "or when" : "When"),
        this.group(group, at, at === groups.length - 1 && group.length && this.link("+ or", "Add a group of conditions", addGroup)),
      ]),
      html("span", { class: "keyword" }, "Do"),
      html("div", { class: "commands" }, doing, !actions.length && html("p", { class: "muted" }, "Nothing yet."),
        html("div", { class: "more" },
          this.link("+ action", "Add an action", addAction, "add-action"),
          html("label", {}, html("input", { type: "checkbox", change: repeat, checked: this.rule.repeats ? "" : undefined }), " Repeat after every ply in which it holds"))),
    );
  }

  redraw(focus) {
    this.draw();
    this.node.querySelector(`[data-key="${focus}"]`)?.focus();
    this.changed();
  }

  link(text, label, click, key) {
    return html("button", { class: "plain add", "aria-label": label, title: label, click, "data-key": key }, text);
  }

  firstCondition() {
    return namedCommand("if-unit", this.menus);
  }

  group(group, number, more) {
    const add = () => {
      group.push(this.firstCondition());
      this.redraw(`condition-${number}-${group.length - 1}`);
    };
    return html("div", { class: "commands", role: "group", "aria-label": `Group ${number + 1}: all of these hold` },
      group.map((_, at) => this.row(group, at, `condition-${number}-${at}`, this.menus.conditions)),
      !group.length && html("p", { class: "muted" }, "Always, from the start."),
      html("div", { class: "more" }, this.link(group.length ? "+ and" : "+ condition", "Add a condition", add, `add-${number}`), more || null));
  }

  row(list, at, key, entries) {
    const command = list[at];
    const isCondition = entries === this.menus.conditions;
    const entry = entries.find(({ name }) => name === command.name);
    const choose = ({ target }) => {
      list[at] = newCommand(entries.find(({ name }) => name === target.value), this.menus, list[at]);
      drawSentence();
      this.changed();
    };
    const offered = entries.filter((each) => !each.refusal || each === entry);
    const sections = [...new Set(offered.map((each) => each.section))].map((section) => {
      const options = offered.filter((each) => each.section === section).map((each) => option(each.name, each.label));
      return section ? html("optgroup", { label: section }, options) : options;
    });
    const kind = html("select", { class: "kind", "aria-label": isCondition ? "Condition" : "Action", "data-key": key, change: choose }, sections);
    kind.value = command.name;
    const negate = () => ((list[at].negated = !list[at].negated), this.redraw(`${key}-not`));
    const sentence = html("div", { class: "sentence" });
    const drawSentence = () => {
      const { sentence: pattern, parameters } = entries.find(({ name }) => name === list[at].name);
      fill(sentence, pattern.split("{}").map((words, index) => [
        words.trim() && html("span", {}, words.trim()),
        index < parameters.length && this.argument(list[at], index, parameters[index], `${key}-${index}`),
      ]));
    };
    drawSentence();
    const remove = () => {
      const { groups } = this.rule;
      list.splice(at, 1);
      if (isCondition && !list.length && groups.length > 1) groups.splice(groups.indexOf(list), 1);
      this.redraw(isCondition ? `add-${Math.max(0, groups.indexOf(list))}` : "add-action");
    };
    return html("div", { class: "command" },
      html("div", { class: "lead" },
        isCondition && at > 0 && html("span", { class: "keyword" }, "and"),
        kind,
        isCondition && html("button", { class: "not", "aria-pressed": command.negated, title: "Holds when this is not so", "data-key": `${key}-not`, click: negate }, "not")),
      sentence,
      this.rule.groups.length > 0 &&
        html("button", { class: "plain remove", "aria-label": `Remove this ${isCondition ? "condition" : "action"}`, click: remove }, "✕"));
  }

  argument(command, index, parameter, key) {
    const value = command.arguments[index];
    const named = { "aria-label": ARGUMENT_NAMES[parameter], "data-key": key };
    const typed = (tag, attributes, read) => {
      const input = ({ target }) => {
        if (read(target.value) === null) return;
        command.arguments[index] = read(target.value);
        this.changed(target);
      };
      const blur = ({ target }) => (target.value = command.arguments[index]);
      return Object.assign(html(tag, { ...named, ...attributes, input, blur }), { value: command.arguments[index] });
    };
    const set = (chosen) => ((command.arguments[index] = chosen), this.redraw(key));
    if (parameter === "TEXT") {
      const placeholder = command.name === "add-message" ? "What to tell this seat" : "horn.wav";
      return typed("textarea", { rows: 1, placeholder }, (text) => text);
    }
    if (parameter === "LOCATION") return this.place(value, named, typed, set);
    const choices = this.menus.choices[parameter];
    if (!choices) {
      return typed("input", { type: "number", min: 0, required: "" }, (text) => (/^\d{1,18}$/.test(text) ? `${BigInt(text)}` : null));
    }
    const mayBePlace = parameter === "UNIT-OR-LOCATION";
    const isPlace = mayBePlace && isLocation(value);
    let placeControl = null;
    const change = () => {
      command.arguments[index] = menu.value === A_PLACE ? this.menus.defaults.LOCATION : menu.value;
      placeControl?.remove();
      if (menu.value === A_PLACE) menu.after(drawPlace());
      this.changed();
    };
    const menu = html("select", { ...named, change },
      !isPlace && !choices.some(([each]) => each === value) && option(value, value), // The file's own word.
      choices.map((choice) => option(...choice)),
      mayBePlace && option(A_PLACE, "in a place:"));
    menu.value = isPlace ? A_PLACE : value;
    const place = { "aria-label": "Place", "data-key": `${key}-place` };
    const setPlace = (chosen) => ((command.arguments[index] = chosen), this.redraw(`${key}-place`));
    const drawPlace = () =>
      (placeControl = this.place(command.arguments[index], place, (tag, attributes, read) => typed(tag, { ...attributes, ...place }, read), setPlace));
    return [menu, isPlace && drawPlace()];
  }

  place(value, named, typed, set) {
    if (!this.board) {
      const read = (text) => (isLocation(text) ? text.split(" ").map(Number).join(" ") : null);
      return typed("input", { type: "text", title: "x y, or x1 y1 x2 y2" }, read);
    }
    const click = async () => {
      const picked = await pickLocation(this.board, isLocation(value) ? value : this.menus.defaults.LOCATION);
      if (picked) set(picked);
    };
    const words = isLocation(value) ? locationWords(value, this.board) : value;
    return html("button", { ...named, "aria-label": `Place: ${words}`, class: "place", "aria-haspopup": "dialog", click }, words);
  }
}
