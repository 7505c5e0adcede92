package dev.tapline.benchmarks;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.apache.commons.io.file.PathUtils;

/** The measured process: runs one job, and prints its wall time, CPU time and peak resident memory. */
public final class Child {
    /** The property that says how often a job that writes only files runs before the run that counts. */
    static final String WARM_UPS = "warmups";

    /** What a child does. It is named by its class, so that the process loads no other job's libraries. */
    interface Job {
        /** Works on the files and configs in the rig's folder. */
        void run(Path folder, List<String> arguments) throws Exception;
    }

    private Child() {}

    public static void main(String[] arguments) throws Exception {
        Job job = Class.forName(arguments[0])
                .asSubclass(Job.class)
                .getDeclaredConstructor()
                .newInstance();
        Path folder = Path.of(arguments[1]);
        List<String> own = List.of(arguments).subList(2, arguments.length);
        int warmUps = Integer.getInteger(WARM_UPS, 0);
        for (int i = 0; i < warmUps; i++) {
            job.run(folder, own);
            PathUtils.cleanDirectory(folder.resolve("out"));
        }
        Duration before = warmUps == 0 ? Duration.ZERO : cpu();
        long start = System.nanoTime();
        job.run(folder, own);
        System.out.println((System.nanoTime() - start) / 1e9);
        System.out.println(cpu().minus(before).toMillis() / 1e3);
        System.out.println(peakMegabytes());
    }

    private static Duration cpu() {
        return ProcessHandle.current().info().totalCpuDuration().orElseThrow();
    }

    private static double peakMegabytes() throws IOException {
        Path status = Path.of("/proc/self/status");
        for (String line : Files.exists(status) ? Files.readAllLines(status) : List.<String>of()) {
            if (line.startsWith("VmHWM:")) {
                return Long.parseLong(line.replaceAll("\\D", "")) / 1024.0;
            }
        }
        return Double.NaN;
    }
}
