import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.Socket;
import java.util.List;
import java.util.Random;

/** A bot for any board game. Edit chooseMove. */
public class Bot {
    static final Random random = new Random();

    /** Returns one of the moves within the seconds given. */
    static String chooseMove(String position, List<String> moves, double seconds) {
        return moves.get(random.nextInt(moves.size()));
    }

    // The rest talks to the referee: one XML element a line, each way.

    public static void main(String[] arguments) throws IOException {
        connect();
        while (true) {
            String line = receive();
            if (line.startsWith("<START")) {
                send("<TRUE/>");
            } else if (line.startsWith("<TURN")) {
                List<String> moves = List.of(attribute(line, "moves").split(" "));
                double seconds = Double.parseDouble(attribute(line, "time"));
                String move = chooseMove(attribute(line, "position"), moves, seconds);
                send("<MOVE text=\"" + escape(move) + "\"/>");
            }
        }
    }

    static String attribute(String line, String name) {
        if (!line.contains(" " + name + "=\"")) return "";
        int start = line.indexOf(" " + name + "=\"") + name.length() + 3;
        return line.substring(start, line.indexOf('"', start))
                .replace("&lt;", "<").replace("&gt;", ">").replace("&quot;", "\"")
                .replace("&apos;", "'").replace("&amp;", "&");
    }

    static String escape(String text) {
        return text.replace("&", "&amp;").replace("<", "&lt;").replace("\"", "&quot;");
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
        send("<REGISTER name=\"" + System.getenv().getOrDefault("REFEREE_TOKEN", name) + "\"/>");
    }

    static void send(String message) throws IOException {
        socket.getOutputStream().write((message + "\n").getBytes(UTF_8));
    }

    static String receive() throws IOException {
        String line = lines.readLine();
        if (line == null) System.exit(0);
        if (!line.startsWith("<START") && line.contains(" msg=\"")) {
            System.out.println(line); // A refusal, a foul, or the end of the match.
            System.exit(0);
        }
        return line;
    }
}
