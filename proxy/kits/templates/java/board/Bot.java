import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.Socket;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.regex.Pattern;

/** A bot for any board game. Edit chooseMove. */
public class Bot {
    static final Random random = new Random();

    /** Returns one of the moves within the seconds given. */
    static String chooseMove(String position, List<String> moves, double seconds, Turn turn) {
        if (moves.isEmpty()) {
            throw new Error("This game lists no moves: make chooseMove write its own.");
        }
        return moves.get(random.nextInt(moves.size()));
    }

    // The rest talks to the referee: one XML element a line, each way.

    static class Turn {
        final int seat, seats;
        final Map<String, String> options = new HashMap<>();
        final List<String> last; // The moves since your previous turn, your own first.
        final String lastJson; // The same as JSON, where moves may hold spaces. Otherwise empty.
        final String observation; // Your view as JSON, in some games. Otherwise empty.

        Turn(String start, String line) {
            seat = Integer.parseInt(attribute(start, "seat"));
            seats = Integer.parseInt(attribute(start, "seats"));
            for (String tag : start.split("<")) {
                if (!tag.startsWith("OPTION ")) continue;
                options.put(attribute(tag, "name"), attribute(tag, "value"));
            }
            last = words(attribute(line, "last"));
            lastJson = attribute(line, "last-json");
            observation = attribute(line, "observation");
        }
    }

    public static void main(String[] arguments) throws IOException {
        connect();
        String start = "";
        while (true) {
            String line = receive();
            if (line.startsWith("<START")) {
                start = line;
                send("<TRUE/>");
            } else if (line.startsWith("<TURN")) {
                List<String> moves = words(attribute(line, "moves"));
                double seconds = Double.parseDouble(attribute(line, "time"));
                Turn turn = new Turn(start, line);
                String move = chooseMove(attribute(line, "position"), moves, seconds, turn);
                send("<MOVE text=\"" + escape(move) + "\"/>");
            } else if (line.startsWith("<AGAIN")) {
                register(attribute(line, "seed"));
            }
        }
    }

    static List<String> words(String text) {
        return text.isEmpty() ? List.of() : List.of(text.split(" "));
    }

    static final Pattern BY_NUMBER = Pattern.compile("&#(\\d+);"); // Line breaks and tabs.

    static String attribute(String line, String name) {
        if (!line.contains(" " + name + "=\"")) return "";
        int start = line.indexOf(" " + name + "=\"") + name.length() + 3;
        return BY_NUMBER.matcher(line.substring(start, line.indexOf('"', start)))
                .replaceAll(found -> Character.toString(Integer.parseInt(found.group(1))))
                .replace("&lt;", "<").replace("&gt;", ">").replace("&quot;", "\"")
                .replace("&apos;", "'").replace("&amp;", "&");
    }

    static String escape(String text) {
        return text.replace("&", "&amp;").replace("<", "&lt;").replace("\"", "&quot;");
    }

    static Socket socket;
    static BufferedReader lines;

    static void connect() throws IOException {
        String port = System.getenv("REFEREE_PORT");
        if (port == null) {
            System.err.println("Start this bot with `referee play`, and keep bot.yml beside it.");
            System.exit(1);
        }
        socket = new Socket(System.getenv("REFEREE_HOST"), Integer.parseInt(port));
        socket.setTcpNoDelay(true);
        lines = new BufferedReader(new InputStreamReader(socket.getInputStream(), UTF_8));
        register(System.getenv("REFEREE_BOT_SEED"));
    }

    /** Begins a match. A contest may reuse this process, so clear here what you keep of a match. */
    static void register(String seed) throws IOException {
        if (seed != null) random.setSeed(seed.hashCode());
        String name = "java-" + random.nextInt(1_000_000);
        name = System.getenv().getOrDefault("REFEREE_TOKEN", name);
        send("<REGISTER name=\"" + name + "\" reuse=\"true\"/>");
    }

    static void send(String message) throws IOException {
        socket.getOutputStream().write((message + "\n").getBytes(UTF_8));
    }

    static String receive() throws IOException {
        String line = lines.readLine();
        if (line == null) System.exit(0);
        if (!line.startsWith("<START") && line.contains(" msg=\"")) {
            System.out.println(line); // A refusal, a foul, or the end of the match.
            if (!line.contains(" reuse=\"true\"")) System.exit(0);
        }
        return line;
    }
}
