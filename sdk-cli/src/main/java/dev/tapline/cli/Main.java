package dev.tapline.cli;

import dev.tapline.cli.internal.JavaAdvice;
import dev.tapline.cli.internal.StatusStream;
import dev.tapline.cli.internal.TaplineCommand;
import dev.tapline.cli.internal.Terminal;
import dev.tapline.internal.threads.Threads;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.nio.channels.Channels;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/** The process around the command line: standard streams, logging, signals and the exit status. */
public final class Main {
    private static final Duration STOP_DEADLINE = Duration.ofSeconds(60);

    private Main() {}

    public static void main(String[] arguments) {
        // Unlike System.in and System.out, channels let an interrupt end a blocked call, and report a closed pipe.
        Terminal terminal = new Terminal(
                Channels.newInputStream(new FileInputStream(FileDescriptor.in).getChannel()),
                Channels.newOutputStream(new FileOutputStream(FileDescriptor.out).getChannel()),
                new StatusStream(new FileOutputStream(FileDescriptor.err), isInteractive()),
                System.getenv());
        System.setErr(JavaAdvice.translating(terminal.err()));
        System.setOut(terminal.err());
        // No option has such a type, and loading them all delays every command.
        System.setProperty("picocli.converters.excludes", "java.sql.*,java.time.*");
        configureLogging(List.of(arguments).contains(TaplineCommand.VERBOSE));

        Thread command = Thread.currentThread();
        CountDownLatch ended = new CountDownLatch(1);
        Runtime.getRuntime().addShutdownHook(new Thread(() -> stop(command, ended)));
        int status;
        try {
            status = TaplineCommand.run(terminal, List.of(arguments));
        } finally {
            ended.countDown();
        }
        System.exit(status);
    }

    // Java cannot tell whether stderr alone is a terminal, so bin/tapline says.
    @SuppressWarnings("SystemConsoleNull") // From Java 22 on there can be a console without a terminal.
    private static boolean isInteractive() {
        String told = System.getProperty("tapline.terminal");
        return told == null ? Runtime.version().feature() < 22 && System.console() != null : Boolean.parseBoolean(told);
    }

    private static void configureLogging(boolean verbose) {
        setLogging("defaultLogLevel", "error");
        setLogging("log.dev.tapline", verbose ? "info" : "warn");
        // Below this level the AWS SDK's signer and its HTTP client print session tokens.
        setLogging("log.software.amazon.awssdk.http.auth", "error");
        setLogging("log.org.apache.hc.client5.http.wire", "error");
        setLogging("log.org.apache.hc.client5.http.headers", "error");
        setLogging("showThreadName", "false");
        setLogging("showLogName", "false");
    }

    private static void setLogging(String key, String unlessSet) {
        System.getProperties().putIfAbsent("org.slf4j.simpleLogger." + key, unlessSet);
    }

    /** On Ctrl-C or SIGTERM, holds the JVM until the command has cleared what it staged. */
    private static void stop(Thread command, CountDownLatch ended) {
        command.interrupt();
        Threads.despiteInterrupt(() -> {
            if (!ended.await(STOP_DEADLINE.toSeconds(), TimeUnit.SECONDS)) {
                System.err.println("Gave up waiting for a clean stop. The next run clears what this one staged.");
            }
        });
    }
}
