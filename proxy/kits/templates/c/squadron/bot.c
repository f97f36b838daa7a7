/* A bot for Squadron Scramble. Edit play_turn. On Windows, build it under WSL. */

#define _POSIX_C_SOURCE 200809L
#include <netdb.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#define MAX_CARDS 1024
#define MAX_TURNS 64
#define WILD 0

typedef struct {
    int type; /* Equal for aircraft of one type, or WILD. */
    const char *xml; /* Such as <AIRCRAFT NAME="I-16" TAG="2"/> */
} Card;

/* Squadrons are kept in a pile too, as three cards after three. */
typedef struct {
    int count;
    Card cards[MAX_CARDS];
} Pile;

typedef struct {
    int seat, seats;
    char options[1024]; /* Such as "battles=2 exchange=true" */
    int last_count;
    char *last[MAX_TURNS]; /* The XML of each turn since your previous one began. */
} Turn;

static Pile hand;

static void add(Pile *pile, Card card);
static void take_squadrons(Pile *cards, Pile *squadrons);
static int count_type(const Pile *pile, int type);
static int cards_to_go_out(const Pile *stack);
static Card take(Pile *pile, int index);
static void draw_from_deck(void);
static void draw_from_stack(const Pile *stack, int count);
static void finish(const Pile *squadrons, const Pile *attacks, const Card *discard);

/* Draws once, takes what it plays out of the hand, then finishes. The stack comes top first. */
static void play_turn(int has_deck, const Pile *stack, const Pile *allies, const Pile *axis,
                      const Turn *turn) {
    (void)allies; /* The bomber squadrons that may be attacked. */
    (void)axis;
    (void)turn;
    int enough = cards_to_go_out(stack);
    if (enough > 0) draw_from_stack(stack, enough);
    /* One card at a time would never empty a hand of 7, 4 or 1. */
    else if (hand.count % 3 == 1 && stack->count >= 2) draw_from_stack(stack, 2);
    else if (has_deck) draw_from_deck();
    else draw_from_stack(stack, 1);

    Pile squadrons = {0}, attacks = {0};
    take_squadrons(&hand, &squadrons);
    if (hand.count == 0) {
        finish(&squadrons, &attacks, NULL);
        return;
    }
    int spare = 0, least = 1000;
    for (int i = 0; i < hand.count; i++) {
        int type = hand.cards[i].type;
        int worth = type == WILD ? 999 : count_type(&hand, type) * 100 + rand() % 100;
        if (worth < least) {
            least = worth;
            spare = i;
        }
    }
    Card discard = take(&hand, spare);
    finish(&squadrons, &attacks, &discard);
}

/* How many cards from the stack would let us empty the hand, or 0. */
static int cards_to_go_out(const Pile *stack) {
    static Pile cards, squadrons;
    for (int count = 1; count <= stack->count; count++) {
        cards.count = squadrons.count = 0;
        for (int i = 0; i < hand.count; i++) add(&cards, hand.cards[i]);
        for (int i = 0; i < count; i++) add(&cards, stack->cards[i]);
        take_squadrons(&cards, &squadrons);
        if (cards.count <= 1) return count;
    }
    return 0;
}

static void move_cards(Pile *from, Pile *to, int type, int count) {
    for (int i = from->count - 1; i >= 0 && count > 0; i--) {
        if (from->cards[i].type != type) continue;
        add(to, take(from, i));
        count--;
    }
}

/* Moves the squadrons out of the cards, using as few wilds as it can for each. */
static void take_squadrons(Pile *cards, Pile *squadrons) {
    for (int real = 3; real >= 1; real--) {
        for (int i = 0; i < cards->count && count_type(cards, WILD) >= 3 - real; i++) {
            int type = cards->cards[i].type;
            if (type == WILD || count_type(cards, type) < real) continue;
            move_cards(cards, squadrons, type, real);
            move_cards(cards, squadrons, WILD, 3 - real);
            i = -1; /* The cards have moved, so start again. */
        }
    }
}

static int count_type(const Pile *pile, int type) {
    int count = 0;
    for (int i = 0; i < pile->count; i++) count += pile->cards[i].type == type;
    return count;
}

static void add(Pile *pile, Card card) {
    if (pile->count < MAX_CARDS) pile->cards[pile->count++] = card;
}

static Card take(Pile *pile, int index) {
    Card card = pile->cards[index];
    pile->cards[index] = pile->cards[--pile->count];
    return card;
}

/* The rest talks to the referee: one XML element a line, each way. */

static FILE *from_referee, *to_referee;

static void fail(const char *why) {
    fprintf(stderr, "%s\n", why);
    exit(1);
}

static void connect_to_referee(void) {
    const char *port = getenv("REFEREE_PORT"), *seed = getenv("REFEREE_BOT_SEED");
    if (!port) fail("Start this bot with `referee play`, and keep bot.yml beside it.");
    unsigned mixed = seed ? 0 : (unsigned)getpid();
    while (seed && *seed) mixed = mixed * 31 + (unsigned)*seed++;
    srand(mixed);

    struct addrinfo wanted = {.ai_family = AF_INET, .ai_socktype = SOCK_STREAM}, *address;
    if (getaddrinfo(getenv("REFEREE_HOST"), port, &wanted, &address)) fail("Unknown host.");
    int connection = socket(AF_INET, SOCK_STREAM, 0), on = 1;
    if (connect(connection, address->ai_addr, address->ai_addrlen)) fail("Cannot connect.");
    freeaddrinfo(address);
    setsockopt(connection, IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
    from_referee = fdopen(connection, "r");
    to_referee = fdopen(dup(connection), "w");
    setvbuf(to_referee, NULL, _IOLBF, 65536); /* Each line is sent as it ends. */
    setvbuf(stdout, NULL, _IOLBF, BUFSIZ);
    const char *token = getenv("REFEREE_TOKEN");
    if (token) fprintf(to_referee, "<REGISTER name=\"%s\" events=\"true\"/>\n", token);
    else fprintf(to_referee, "<REGISTER name=\"c-%d\" events=\"true\"/>\n", rand() % 1000000);
}

static int starts_with(const char *text, const char *start) {
    return strncmp(text, start, strlen(start)) == 0;
}

/* The next message, of any length. It lasts until the next call. */
static char *receive(void) {
    static char *line;
    static size_t size;
    if (getline(&line, &size, from_referee) < 0) exit(0);
    if (!starts_with(line, "<EVENT") && strstr(line, " msg=\"")) {
        fputs(line, stdout); /* A refusal, a foul, or the end of the match. */
        exit(0);
    }
    return line;
}

static char *texts[4 * MAX_CARDS];

/* A number above 0 for this text, under which a copy is kept in `texts`. */
static int remember(const char *text, size_t length) {
    int i = 1;
    while (texts[i] && (strncmp(texts[i], text, length) || texts[i][length])) i++;
    if (i == 4 * MAX_CARDS - 1) fail("The deck is too large: raise MAX_CARDS.");
    if (!texts[i]) texts[i] = strndup(text, length);
    return i;
}

/* Adds the cards up to the next <LIST, and returns the text after that. */
static const char *read_cards(const char *text, Pile *pile) {
    for (; (text = strchr(text, '<')) && !starts_with(text, "<LIST"); text++) {
        int is_wild = starts_with(text, "<KEEPEM") || starts_with(text, "<VICTORY");
        if (!is_wild && !starts_with(text, "<AIRCRAFT")) continue;
        Card card = {WILD, NULL};
        card.xml = texts[remember(text, strcspn(text, ">") + 1)];
        if (!is_wild) {
            const char *name = strstr(text, "NAME=\"") + 6;
            card.type = remember(name, strcspn(name, "\""));
        }
        add(pile, card);
    }
    return text ? text + 1 : "";
}

static void draw_from_deck(void) {
    fputs("<TURN-GET-A-CARD-FROM-DECK/>\n", to_referee);
    read_cards(receive(), &hand);
}

static void draw_from_stack(const Pile *stack, int count) {
    fprintf(to_referee, "<TURN-GET-CARDS-FROM-STACK no=\"%d\"/>\n", count);
    receive();
    for (int i = 0; i < count; i++) add(&hand, stack->cards[i]);
}

static void send_squadron(const Card *three) {
    fprintf(to_referee, "<SQUADRON>%s%s%s</SQUADRON>", three[0].xml, three[1].xml, three[2].xml);
}

/* An attack is your three fighters, then their three bombers. No card left: discard NULL. */
static void finish(const Pile *squadrons, const Pile *attacks, const Card *discard) {
    const char *tag = hand.count > 0 ? "RET" : "END";
    fprintf(to_referee, "<%s>%s<LIST>", tag, discard ? discard->xml : "<FALSE/>");
    for (int i = 0; i < squadrons->count; i += 3) send_squadron(&squadrons->cards[i]);
    fputs("</LIST>", to_referee);
    for (int i = 0; i < attacks->count; i += 6) {
        fputs("<ATTACK>", to_referee);
        send_squadron(&attacks->cards[i]);
        send_squadron(&attacks->cards[i + 3]);
        fputs("</ATTACK>", to_referee);
    }
    fprintf(to_referee, "</%s>\n", tag);
}

static void hear_event(const char *line, Turn *turn) {
    if (strstr(line, " type=\"play\"") && turn->last_count < MAX_TURNS) {
        turn->last[turn->last_count++] = strdup(line);
    }
    if (strstr(line, " type=\"options\"")) {
        sscanf(strstr(line, " text=\""), " text=\"%1023[^\"]", turn->options);
    }
    if (!strstr(line, " type=\"seat\"")) return;
    turn->seat = atoi(strstr(line, " seat=\"") + 7);
    turn->seats = atoi(strstr(line, " seats=\"") + 8);
}

int main(void) {
    static Turn turn = {.seats = 2};
    static Pile stack, allies, axis;
    connect_to_referee();
    for (;;) {
        const char *line = receive();
        if (starts_with(line, "<EVENT")) {
            hear_event(line, &turn);
        } else if (starts_with(line, "<SQUADRON")) { /* A new battle's hand. */
            hand.count = 0;
            read_cards(line, &hand);
            fputs("<TRUE/>\n", to_referee);
        } else if (starts_with(line, "<TURN")) {
            stack.count = allies.count = axis.count = 0;
            read_cards(read_cards(read_cards(line, &stack), &allies), &axis);
            play_turn(strstr(line, "<TRUE") != NULL, &stack, &allies, &axis, &turn);
            while (turn.last_count > 0) free(turn.last[--turn.last_count]);
        } else if (starts_with(line, "<INFORM")) { /* Our bombers were shot down. */
            fputs("<TRUE/>\n", to_referee);
        }
    }
}
