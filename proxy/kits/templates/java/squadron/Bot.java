import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.Socket;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;

/** A bot for Squadron Scramble. Edit playTurn. */
public class Bot {
    static final Random random = new Random();
    static List<Card> hand = new ArrayList<>(); // Kept up to date by the draws and by finish.

    /** Draws once, then finishes. The stack comes top first. */
    static void playTurn(boolean hasDeck, List<Card> stack, List<List<Card>> alliesBombers,
            List<List<Card>> axisBombers, Turn turn) throws IOException {
        int enough = cardsToGoOut(stack);
        if (enough > 0) {
            drawFromStack(stack, enough);
        } else if (hand.size() % 3 == 1 && stack.size() >= 2) {
            drawFromStack(stack, 2); // One card at a time would never empty a hand of 7, 4 or 1.
        } else if (hasDeck) {
            drawFromDeck();
        } else {
            drawFromStack(stack, 1);
        }

        List<Card> rest = new ArrayList<>(hand);
        List<List<Card>> squadrons = takeSquadrons(rest);
        Collections.shuffle(rest, random);
        Card discard = null;
        for (Card card : rest) {
            if (discard == null || worth(card, rest) < worth(discard, rest)) discard = card;
        }
        finish(squadrons, List.of(), discard);
    }

    /** How many cards from the stack would let us empty the hand, or 0. */
    static int cardsToGoOut(List<Card> stack) {
        for (int count = 1; count <= stack.size(); count++) {
            List<Card> cards = new ArrayList<>(hand);
            cards.addAll(stack.subList(0, count));
            takeSquadrons(cards);
            if (cards.size() <= 1) return count;
        }
        return 0;
    }

    /** Moves the squadrons out of the cards, using as few wilds as it can for each. */
    static List<List<Card>> takeSquadrons(List<Card> cards) {
        List<List<Card>> squadrons = new ArrayList<>();
        for (int real = 3; real >= 1; real--) {
            for (Card card : new ArrayList<>(cards)) {
                List<Card> squadron = ofType(cards, card.type, real);
                squadron.addAll(ofType(cards, "", 3 - real));
                if (!card.type.isEmpty() && squadron.size() == 3) {
                    squadrons.add(squadron);
                    cards.removeAll(squadron);
                }
            }
        }
        return squadrons;
    }

    static int worth(Card card, List<Card> cards) {
        return card.type.isEmpty() ? 100 : ofType(cards, card.type, 3).size();
    }

    static List<Card> ofType(List<Card> cards, String type, int most) {
        List<Card> found = new ArrayList<>();
        for (Card card : cards) {
            if (card.type.equals(type) && found.size() < most) found.add(card);
        }
        return found;
    }

    // The rest talks to the referee: one XML element a line, each way.

    static class Turn {
        int seat = 0, seats = 2;
        final Map<String, String> options = new HashMap<>();
        final List<String> last = new ArrayList<>(); // The turns since your previous one began.

        void hear(String event) {
            String type = attribute(event, "type");
            if (type.equals("play")) {
                last.add(event);
            } else if (type.equals("seat")) {
                seat = Integer.parseInt(attribute(event, "seat"));
                seats = Integer.parseInt(attribute(event, "seats"));
            } else if (type.equals("options")) {
                for (String option : attribute(event, "text").split(" ")) {
                    String[] parts = option.split("=", 2);
                    options.put(parts[0], parts[1]);
                }
            }
        }
    }

    static String attribute(String line, String name) {
        if (!line.contains(" " + name + "=\"")) return "";
        int start = line.indexOf(" " + name + "=\"") + name.length() + 3;
        return line.substring(start, line.indexOf('"', start));
    }

    static class Card {
        final String xml;
        final String type; // Names the aircraft. Empty for a wild.

        Card(String xml) {
            int start = xml.indexOf("NAME=\"") + 6;
            this.xml = xml;
            this.type = start < 6 ? "" : xml.substring(start, xml.indexOf('"', start));
        }
    }

    static void drawFromDeck() throws IOException {
        send("<TURN-GET-A-CARD-FROM-DECK/>");
        hand.addAll(readCards(receive()));
    }

    static void drawFromStack(List<Card> stack, int count) throws IOException {
        send("<TURN-GET-CARDS-FROM-STACK no=\"" + count + "\"/>");
        receive();
        hand.addAll(stack.subList(0, count));
    }

    /** An attack is your three fighters, then their three bombers. No card left: discard null. */
    static void finish(List<List<Card>> squadrons, List<List<Card>> attacks, Card discard)
            throws IOException {
        String text = (discard == null ? "<FALSE/>" : discard.xml) + "<LIST>";
        hand.remove(discard);
        for (List<Card> squadron : squadrons) text += play(squadron);
        text += "</LIST>";
        for (List<Card> six : attacks) {
            text += "<ATTACK>" + play(six.subList(0, 3)) + play(six.subList(3, 6)) + "</ATTACK>";
        }
        send(hand.isEmpty() ? "<END>" + text + "</END>" : "<RET>" + text + "</RET>");
    }

    static String play(List<Card> squadron) {
        hand.removeAll(squadron);
        String text = "<SQUADRON>";
        for (Card card : squadron) text += card.xml;
        return text + "</SQUADRON>";
    }

    static List<Card> readCards(String text) {
        List<Card> cards = new ArrayList<>();
        for (String tag : text.split("<")) {
            if (tag.startsWith("AIRCRAFT") || tag.startsWith("KEEPEM") || tag.startsWith("VICTORY")) {
                cards.add(new Card("<" + tag));
            }
        }
        return cards;
    }

    static List<List<Card>> readSquadrons(String text) {
        List<Card> cards = readCards(text);
        List<List<Card>> squadrons = new ArrayList<>();
        for (int i = 0; i + 3 <= cards.size(); i += 3) squadrons.add(cards.subList(i, i + 3));
        return squadrons;
    }

    public static void main(String[] arguments) throws IOException {
        connect();
        Turn turn = new Turn();
        while (true) {
            String line = receive();
            if (line.startsWith("<EVENT")) {
                turn.hear(line);
            } else if (line.startsWith("<SQUADRON")) {
                hand = readCards(line); // A new battle's hand.
                send("<TRUE/>");
            } else if (line.startsWith("<TURN")) {
                String[] parts = line.split("<LIST");
                playTurn(parts[0].contains("<TRUE"), readCards(parts[0]),
                        readSquadrons(parts[1]), readSquadrons(parts[2]), turn);
                turn.last.clear();
            } else if (line.startsWith("<INFORM")) {
                send("<TRUE/>"); // Our bombers were shot down.
            }
        }
    }

    static Socket socket;
    static BufferedReader lines;

    static void connect() throws IOException {
        String port = System.getenv("REFEREE_PORT"), seed = System.getenv("REFEREE_BOT_SEED");
        if (port == null) {
            System.err.println("Start this bot with `referee play`, and keep bot.yml beside it.");
            System.exit(1);
        }
        if (seed != null) random.setSeed(seed.hashCode());
        socket = new Socket(System.getenv("REFEREE_HOST"), Integer.parseInt(port));
        socket.setTcpNoDelay(true);
        lines = new BufferedReader(new InputStreamReader(socket.getInputStream(), UTF_8));
        String name = "java-" + random.nextInt(1_000_000);
        name = System.getenv().getOrDefault("REFEREE_TOKEN", name);
        send("<REGISTER name=\"" + name + "\" events=\"true\"/>");
    }

    static void send(String message) throws IOException {
        socket.getOutputStream().write((message + "\n").getBytes(UTF_8));
    }

    static String receive() throws IOException {
        String line = lines.readLine();
        if (line == null) System.exit(0);
        if (!line.startsWith("<EVENT") && line.contains(" msg=\"")) {
            System.out.println(line); // A refusal, a foul, or the end of the match.
            System.exit(0);
        }
        return line;
    }
}
