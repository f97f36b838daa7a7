// Its mistakes: it takes two aircraft of one type for a squadron, and never looks for a deck.
const cardsIn = (line) => line.match(/<(AIRCRAFT|KEEPEM|VICTORY)[^>]*>/g) ?? [];
const typeOf = (card) => card.match(/NAME="([^"]*)"/)?.[1];
let hand = [];

function finish(drawn) {
  const pair = hand.filter((card) => typeOf(card) && typeOf(card) === typeOf(drawn));
  if (!pair.includes(hand[0])) {
    return `<RET>${drawn}<LIST/></RET>`;
  }
  hand = hand.filter((card) => !pair.includes(card));
  return `<RET>${hand.pop()}<LIST><SQUADRON>${pair.join("")}${drawn}</SQUADRON></LIST></RET>`;
}

console.log('<REGISTER name="crane"/>');
require("readline").createInterface({ input: process.stdin }).on("line", (line) => {
  if (line.startsWith("<SQUADRON")) hand = cardsIn(line);
  if (/^<(SQUADRON|INFORM)/.test(line)) console.log("<TRUE/>");
  else if (line.startsWith("<TURN")) console.log("<TURN-GET-A-CARD-FROM-DECK/>");
  else if (/^<(AIRCRAFT|KEEPEM|VICTORY)/.test(line)) console.log(finish(line));
});
