import java.io.*;
import java.nio.charset.StandardCharsets;
import java.util.*;
import java.util.regex.*;

/** Alpha-beta for any game of perfect information. The program in REFEREE_RULES knows the rules. */
public class Search {
    static final double WON = 1e9;
    static BufferedReader answers;
    static PrintStream questions;
    static Random chance = new Random(Long.parseLong(System.getenv("REFEREE_BOT_SEED")));
    static int me;
    static long deadline;

    public static void main(String[] arguments) throws IOException {
        Process rules = new ProcessBuilder(System.getenv("REFEREE_RULES"))
                .redirectError(ProcessBuilder.Redirect.INHERIT).start();
        answers = reader(rules.getInputStream());
        questions = new PrintStream(rules.getOutputStream(), true, StandardCharsets.UTF_8);
        String greeting = answers.readLine(); // Before registering, loading costs no thinking time.
        if (!"ready".equals(greeting)) throw new IOException(greeting);

        BufferedReader referee = reader(System.in);
        System.out.println("<REGISTER name=\"search\" events=\"true\"/>");
        for (String line; (line = referee.readLine()) != null && !line.startsWith("<TEND"); ) {
            long asked = System.nanoTime();
            ask("hear " + line);
            if (line.startsWith("<START")) {
                me = Integer.parseInt(ask("side " + attribute(line, "seat")));
                System.out.println("<TRUE/>");
            } else if (line.startsWith("<TURN")) {
                double seconds = Double.parseDouble(attribute(line, "time"));
                double share = attribute(line, "increment") == null ? 3 : 30;
                deadline = asked + (long) (1e9 * Math.min(seconds / share, 0.5));
                System.out.println(ask("message " + chooseMove()));
            }
        }
    }

    static String chooseMove() throws IOException {
        List<String> moves = new ArrayList<>(List.of(ask("moves").split(" ")));
        Collections.shuffle(moves, chance);
        for (int depth = 0; depth < 30 && moves.size() > 1; depth++) {
            double best = -2 * WON;
            for (String move : List.copyOf(moves)) {
                double found = valueAfter(move, depth, best, 2 * WON);
                if (System.nanoTime() > deadline) return moves.get(0);
                if (found > best) {
                    best = found;
                    moves.remove(move);
                    moves.add(0, move);
                }
            }
            if (Math.abs(best) >= WON) break;
        }
        return moves.get(0);
    }

    static double valueAfter(String move, int depth, double alpha, double beta) throws IOException {
        ask("play " + move);
        double value = value(depth, alpha, beta);
        ask("undo");
        return value;
    }

    static double value(int depth, double alpha, double beta) throws IOException {
        String outcome = ask("outcome");
        if (!outcome.equals("none")) {
            int place = Integer.parseInt(outcome.split(" ")[me]);
            return place == 0 ? 0 : place == 1 ? WON + depth : -WON - depth;
        }
        if (depth == 0) return Double.parseDouble(ask("evaluate " + me));
        boolean mine = Integer.parseInt(ask("side " + ask("to-move"))) == me;
        for (String move : ask("moves").split(" ")) {
            if (alpha >= beta || System.nanoTime() > deadline) break;
            double found = valueAfter(move, depth - 1, alpha, beta);
            if (mine) alpha = Math.max(alpha, found);
            else beta = Math.min(beta, found);
        }
        return mine ? alpha : beta;
    }

    static String ask(String command) throws IOException {
        questions.println(command);
        String answer = answers.readLine();
        if (answer == null || !answer.startsWith("ok")) throw new IOException(command + ": " + answer);
        return answer.substring(2).strip();
    }

    static String attribute(String message, String name) {
        Matcher found = Pattern.compile(" " + name + "=\"([^\"]*)\"").matcher(message);
        return found.find() ? found.group(1) : null;
    }

    static BufferedReader reader(InputStream stream) {
        return new BufferedReader(new InputStreamReader(stream, StandardCharsets.UTF_8));
    }
}
