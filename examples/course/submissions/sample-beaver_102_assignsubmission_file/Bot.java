import java.util.*;
import java.util.regex.*;

/** Plays by the rules, but never lays a squadron down. */
public class Bot {
    static final Pattern CARD = Pattern.compile("<(AIRCRAFT|KEEPEM|VICTORY)[^>]*>");

    public static void main(String[] arguments) {
        Scanner admin = new Scanner(System.in);
        System.out.println("<REGISTER name=\"beaver\"/>");
        while (admin.hasNextLine()) {
            String message = admin.nextLine();
            if (message.startsWith("<SQUADRON") || message.startsWith("<INFORM")) {
                System.out.println("<TRUE/>");
            } else if (message.startsWith("<TURN")) {
                boolean hasDeck = message.startsWith("<TURN><TRUE");
                System.out.println(
                    hasDeck ? "<TURN-GET-A-CARD-FROM-DECK/>" : "<TURN-GET-CARDS-FROM-STACK no=\"1\"/>");
                String answer = admin.nextLine();
                Matcher drawn = CARD.matcher(hasDeck ? answer : message);
                drawn.find();
                System.out.println("<RET>" + drawn.group() + "<LIST/></RET>");
            }
        }
    }
}
