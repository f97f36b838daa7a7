import java.io.BufferedReader;
import java.io.File;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.RandomAccessFile;
import java.io.UncheckedIOException;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongSupplier;

/** For each line `WAY SECONDS`, spends that long in that way, and answers. */
public class Bot {
    static final List<RandomAccessFile> threads = new ArrayList<>();
    static final byte[] text = new byte[64];

    /** With the compiler's threads. Java's own figure for a process moves in steps of 10 ms. */
    static long cpu() {
        ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime(); // Updates the kernel's count.
        long total = 0;
        for (var thread : threads) {
            try {
                thread.seek(0);
                thread.read(text);
            } catch (IOException error) {
                throw new UncheckedIOException(error);
            }
            long own = 0;
            for (int at = 0; text[at] != ' '; at++) own = 10 * own + text[at] - '0';
            total += own;
        }
        return total;
    }

    public static void main(String[] arguments) throws Exception {
        for (var task : new File("/proc/self/task").listFiles()) {
            threads.add(new RandomAccessFile(new File(task, "schedstat"), "r"));
        }
        var input = new BufferedReader(new InputStreamReader(System.in));
        LongSupplier cpu = Bot::cpu;
        LongSupplier wall = System::nanoTime;
        for (String line; (line = input.readLine()) != null; ) {
            String[] words = line.split(" ");
            long nanoseconds = (long) (Double.parseDouble(words[1]) * 1e9);
            if (words[0].equals("sleep")) {
                Thread.sleep(nanoseconds / 1_000_000);
            } else {
                LongSupplier clock = words[0].equals("cpu") ? cpu : wall;
                for (long until = clock.getAsLong() + nanoseconds; clock.getAsLong() < until; ) {}
            }
            System.out.println("done");
        }
    }
}
