// A bot for Squadron Scramble. Edit playTurn.
// A card is { type, xml }. Its type names the aircraft, and is "" for a wild.

const crypto = require("crypto");
const net = require("net");
const readline = require("readline");

let hand = []; // Kept up to date by the draws and by finish.

/**
 * Draws once, then finishes. The stack comes top first. Bombers are lists of squadrons.
 * `turn` is { seat, seats, last, options }.
 */
async function playTurn(hasDeck, stack, alliesBombers, axisBombers, turn) {
  const goesOut = (_, i) => findSquadrons([...hand, ...stack.slice(0, i + 1)]).rest.length <= 1;
  const enough = stack.findIndex(goesOut) + 1;
  if (enough > 0) {
    await drawFromStack(stack, enough);
  } else if (hand.length % 3 === 1 && stack.length >= 2) {
    await drawFromStack(stack, 2); // One card at a time would never empty a hand of 7, 4 or 1.
  } else if (hasDeck) {
    await drawFromDeck();
  } else {
    await drawFromStack(stack, 1);
  }

  const { squadrons, rest } = findSquadrons(hand);
  const worth = (card) => (card.type ? ofType(rest, card.type).length : 100);
  const least = Math.min(...rest.map(worth));
  const spare = rest.filter((card) => worth(card) === least);
  finish(squadrons, [], spare.length ? spare[random(spare.length)] : null);
}

const ofType = (cards, type) => cards.filter((card) => card.type === type);

/** The squadrons in `cards`, using as few wilds as it can for each, and the cards left over. */
function findSquadrons(cards) {
  const squadrons = [];
  let rest = cards;
  for (const real of [3, 2, 1]) {
    for (const { type } of cards.filter((card) => card.type)) {
      const wilds = ofType(rest, "").slice(0, 3 - real);
      const squadron = [...ofType(rest, type).slice(0, real), ...wilds];
      if (squadron.length === 3) {
        squadrons.push(squadron);
        rest = rest.filter((card) => !squadron.includes(card));
      }
    }
  }
  return { squadrons, rest };
}

// The rest talks to the referee: one XML element a line, each way.

async function drawFromDeck() {
  send("<TURN-GET-A-CARD-FROM-DECK/>");
  hand.push(...readCards(await receive()));
}

async function drawFromStack(stack, count) {
  send(`<TURN-GET-CARDS-FROM-STACK no="${count}"/>`);
  await receive();
  hand.push(...stack.slice(0, count));
}

/** An attack is [your fighters, their bombers]. `discard` is null if no card is left. */
function finish(squadrons, attacks, discard) {
  const played = [...squadrons.flat(), ...attacks.flatMap(([fighters]) => fighters), discard];
  hand = hand.filter((card) => !played.includes(card));
  const tag = (name, parts) => `<${name}>${parts.join("")}</${name}>`;
  const squadron = (cards) => tag("SQUADRON", cards.map((card) => card.xml));
  const parts = [discard ? discard.xml : "<FALSE/>", tag("LIST", squadrons.map(squadron))];
  parts.push(...attacks.map((attack) => tag("ATTACK", attack.map(squadron))));
  send(tag(hand.length ? "RET" : "END", parts));
}

function readCards(text) {
  const tags = text.match(/<(AIRCRAFT|KEEPEM|VICTORY)[^>]*>/g) ?? [];
  return tags.map((xml) => ({ type: xml.match(/NAME="([^"]*)"/)?.[1] ?? "", xml }));
}

const readSquadrons = (text) => text.split("<SQUADRON").slice(1).map(readCards);

const seed = crypto.createHash("sha256").update(process.env.REFEREE_BOT_SEED ?? `${Math.random()}`);
let state = seed.digest().readUInt32LE(0) || 1;

/** A whole number below `limit`. Unlike Math.random, it follows the match's seed. */
function random(limit) {
  state ^= state << 13;
  state ^= state >>> 17;
  state ^= state << 5;
  return (state >>> 0) % limit;
}

if (!process.env.REFEREE_PORT) {
  console.error("Start this bot with `referee play`, and keep bot.yml beside it.");
  process.exit(1);
}
const socket = net.connect(process.env.REFEREE_PORT, process.env.REFEREE_HOST ?? "127.0.0.1");
socket.setNoDelay(true);
const send = (message) => socket.write(message + "\n");
const lines = readline.createInterface({ input: socket })[Symbol.asyncIterator]();

const seating = { seat: 0, seats: 2, options: {} };
const plays = []; // Since our previous turn began.

function hearEvent(line) {
  const attribute = (name) => line.match(` ${name}="([^"]*)"`)?.[1] ?? "";
  const type = attribute("type");
  if (type === "play") {
    plays.push(line);
  } else if (type === "seat") {
    seating.seat = Number(attribute("seat"));
    seating.seats = Number(attribute("seats"));
  } else if (type === "options") {
    for (const [, name, value] of attribute("text").matchAll(/(\S+?)=(\S*)/g)) {
      seating.options[name] = value;
    }
  }
}

async function receive() {
  const { value: line = "", done } = await lines.next();
  if (line.startsWith("<EVENT")) {
    hearEvent(line);
    return receive();
  }
  if (done || line.includes(' msg="')) {
    console.log(line); // A refusal, a foul, or the end of the match.
    process.exit();
  }
  return line;
}

async function main() {
  const name = process.env.REFEREE_TOKEN ?? "javascript-" + random(1e6);
  send(`<REGISTER name="${name}" events="true"/>`);
  for (;;) {
    const line = await receive();
    if (line.startsWith("<SQUADRON")) {
      hand = readCards(line); // A new battle's hand.
      send("<TRUE/>");
    } else if (line.startsWith("<TURN")) {
      const [start, allies, axis] = line.split("<LIST");
      const hasDeck = start.includes("<TRUE");
      const turn = { ...seating, last: plays.splice(0) };
      await playTurn(hasDeck, readCards(start), readSquadrons(allies), readSquadrons(axis), turn);
    } else if (line.startsWith("<INFORM")) {
      send("<TRUE/>"); // Our bombers were shot down.
    }
  }
}

main();
