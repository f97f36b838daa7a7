/* A bot for any board game. Edit choose_move. On Windows, build it under WSL. */

#define _POSIX_C_SOURCE 200809L
#include <netdb.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#define MAX_OPTIONS 64

typedef struct {
    int seat, seats;
    char *last; /* The moves since your previous turn, your own first, with spaces between. */
    char *last_json; /* The same as JSON, where moves may hold spaces. Otherwise empty. */
    char *observation; /* Your view as JSON, in some games. Otherwise empty. */
    int option_count;
    struct { char *name, *value; } options[MAX_OPTIONS];
} Turn;

static void fail(const char *why);

/* Returns one of the moves within the seconds given. */
static const char *choose_move(const char *position, char **moves, int count, double seconds,
                               const Turn *turn) {
    (void)position;
    (void)seconds;
    (void)turn;
    if (count == 0) fail("This game lists no moves: make choose_move write its own.");
    return moves[rand() % count];
}

/* The rest talks to the referee: one XML element a line, each way. */

static FILE *from_referee, *to_referee;

static void fail(const char *why) {
    fprintf(stderr, "%s\n", why);
    exit(1);
}

static void connect_to_referee(void) {
    const char *port = getenv("REFEREE_PORT");
    if (!port) fail("Start this bot with `referee play`, and keep bot.yml beside it.");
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
}

/* Begins a match. A contest may reuse this process, so clear here what you keep of a match. */
static void register_bot(const char *seed) {
    unsigned mixed = seed ? 0 : (unsigned)getpid();
    while (seed && *seed && *seed != '"') mixed = mixed * 31 + (unsigned)*seed++;
    srand(mixed);
    const char *token = getenv("REFEREE_TOKEN");
    if (token) fprintf(to_referee, "<REGISTER name=\"%s\" reuse=\"true\"/>\n", token);
    else fprintf(to_referee, "<REGISTER name=\"c-%d\" reuse=\"true\"/>\n", rand() % 1000000);
}

static int starts_with(const char *text, const char *start) {
    return strncmp(text, start, strlen(start)) == 0;
}

/* The next message, of any length. It lasts until the next call. */
static char *receive(void) {
    static char *line;
    static size_t size;
    if (getline(&line, &size, from_referee) < 0) exit(0);
    if (!starts_with(line, "<START") && strstr(line, " msg=\"")) {
        fputs(line, stdout); /* A refusal, a foul, or the end of the match. */
        if (!strstr(line, " reuse=\"true\"")) exit(0);
    }
    return line;
}

/* A copy of an attribute's value, to be freed. */
static char *attribute(const char *line, const char *opening) {
    if (!strstr(line, opening)) return strdup("");
    const char *value = strstr(line, opening) + strlen(opening);
    char *copy = strndup(value, strcspn(value, "\"")), *to = copy;
    for (const char *from = copy; *from; from++) {
        if (*from != '&') {
            *to++ = *from;
            continue;
        }
        int code = from[1] == '#' ? atoi(from + 2) : 0; /* A line break or a tab. */
        char sign = from[1] == 'l' ? '<' : from[1] == 'g' ? '>' : from[1] == 'q' ? '"' : '&';
        from = strchr(from, ';');
        *to++ = code == 0 ? sign : code < 128 ? (char)code : '\n';
    }
    *to = '\0';
    return copy;
}

static void read_start(const char *line, Turn *turn) {
    turn->seat = atoi(strstr(line, " seat=\"") + 7);
    turn->seats = atoi(strstr(line, " seats=\"") + 8);
    while (turn->option_count) { /* Those of the last match. */
        free(turn->options[--turn->option_count].name);
        free(turn->options[turn->option_count].value);
    }
    while ((line = strstr(line + 1, "<OPTION ")) && turn->option_count < MAX_OPTIONS) {
        turn->options[turn->option_count].name = attribute(line, " name=\"");
        turn->options[turn->option_count++].value = attribute(line, " value=\"");
    }
    fputs("<TRUE/>\n", to_referee);
}

static void send_move(const char *move) {
    fputs("<MOVE text=\"", to_referee);
    for (; *move; move++) fprintf(to_referee, strchr("<&\"\n", *move) ? "&#%d;" : "%c", *move);
    fputs("\"/>\n", to_referee);
}

static void take_turn(const char *line, Turn *turn) {
    turn->last = attribute(line, " last=\"");
    turn->last_json = attribute(line, " last-json=\"");
    turn->observation = attribute(line, " observation=\"");
    char *position = attribute(line, " position=\""), *seconds = attribute(line, " time=\"");
    char *text = attribute(line, " moves=\"");
    char **moves = malloc((strlen(text) / 2 + 1) * sizeof *moves);
    int count = 0;
    for (char *move = strtok(text, " "); move; move = strtok(NULL, " ")) moves[count++] = move;
    send_move(choose_move(position, moves, count, atof(seconds), turn));
    free(turn->last);
    free(turn->last_json);
    free(turn->observation);
    free(moves);
    free(text);
    free(seconds);
    free(position);
}

int main(void) {
    static Turn turn;
    connect_to_referee();
    register_bot(getenv("REFEREE_BOT_SEED"));
    for (;;) {
        const char *line = receive();
        if (starts_with(line, "<START")) read_start(line, &turn);
        else if (starts_with(line, "<TURN")) take_turn(line, &turn);
        else if (starts_with(line, "<AGAIN")) register_bot(strstr(line, " seed=\"") + 7);
    }
}
