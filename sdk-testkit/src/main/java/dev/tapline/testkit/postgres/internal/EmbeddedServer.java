package dev.tapline.testkit.postgres.internal;

import io.zonky.test.db.postgres.embedded.EmbeddedPostgres;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.apache.commons.io.file.PathUtils;

/** PostgreSQL from the binaries on the class path. Its port and data outlive a restart. */
final class EmbeddedServer implements PostgresServer {
    private static final Duration STARTUP_WAIT = Duration.ofMinutes(1);
    // The library logs in as postgres, without a password.
    private static final String LOGINS = "host all postgres 127.0.0.1/32 trust\nhost all all 127.0.0.1/32 md5\n";

    private final Path data;
    private final Map<String, String> settings;
    private EmbeddedPostgres running;

    private EmbeddedServer(Path data, Map<String, String> settings) throws IOException {
        this.data = data;
        this.settings = settings;
        this.running = launch(data, settings, 0);
    }

    static EmbeddedServer start(Map<String, String> settings) throws IOException {
        Path data = Files.createTempDirectory("tapline-postgres-");
        try {
            return new EmbeddedServer(data, settings);
        } catch (IOException | RuntimeException e) {
            PathUtils.deleteDirectory(data);
            throw e;
        }
    }

    private static EmbeddedPostgres launch(Path data, Map<String, String> settings, int port) throws IOException {
        EmbeddedPostgres.Builder builder = EmbeddedPostgres.builder()
                .setRegisterShutdownHook(false)
                .setPGStartupWait(STARTUP_WAIT)
                .setDataDirectory(data)
                .setCleanDataDirectory(false)
                .setDataDirectoryCustomizer(folder -> askForPasswords(data))
                .setPort(port)
                .setLocaleConfig("locale", "C")
                .setServerConfig("listen_addresses", "127.0.0.1")
                .setServerConfig("unix_socket_directories", "")
                .setServerConfig("full_page_writes", "off")
                .setServerConfig("log_min_messages", "fatal");
        settings.forEach(builder::setServerConfig);
        return builder.start();
    }

    private static void askForPasswords(Path data) {
        try {
            Files.writeString(data.resolve("pg_hba.conf"), LOGINS);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public synchronized PostgresLogin superuser() {
        return new PostgresLogin("127.0.0.1", running.getPort(), "postgres", "postgres", "");
    }

    @Override
    public synchronized void kill() throws IOException {
        Path pidFile = data.resolve("postmaster.pid");
        if (!Files.exists(pidFile)) {
            return;
        }
        long pid = Long.parseLong(Files.readAllLines(pidFile).get(0).strip());
        List<ProcessHandle> processes = ProcessHandle.of(pid).stream()
                .flatMap(postmaster -> Stream.concat(Stream.of(postmaster), postmaster.descendants()))
                .toList();
        processes.forEach(ProcessHandle::destroyForcibly);
        // One that nobody has reaped yet counts as alive, but has no command.
        while (processes.stream()
                .anyMatch(
                        process -> process.isAlive() && process.info().command().isPresent())) {
            LockSupport.parkNanos(Duration.ofMillis(5).toNanos());
        }
        Files.delete(pidFile);
    }

    @Override
    public synchronized void restart() throws IOException {
        running.close();
        running = launch(data, settings, running.getPort());
    }

    @Override
    public synchronized void offerTls(String certificatePem, String keyPem) throws IOException {
        Files.writeString(data.resolve("server.crt"), certificatePem);
        // A temporary file is closed to others, as the server demands.
        Files.move(
                Files.writeString(Files.createTempFile(data, "key", ""), keyPem),
                data.resolve("server.key"),
                StandardCopyOption.REPLACE_EXISTING);
        Files.writeString(data.resolve("postgresql.conf"), "ssl = on\n", StandardOpenOption.APPEND);
        restart();
    }

    @Override
    public synchronized void close() throws IOException {
        // A stop can time out on a reader of the log.
        running.close();
        kill();
        PathUtils.deleteDirectory(data);
    }
}
