package dev.tapline.testkit.postgres.internal;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.testcontainers.postgresql.PostgreSQLContainer;

/** PostgreSQL in Docker. A class of its own, so that Testcontainers loads only when it is chosen. */
record PostgresContainer(PostgreSQLContainer container) implements PostgresServer {
    static PostgresServer start(Map<String, String> settings) {
        List<String> command = new ArrayList<>(List.of("postgres", "-c", "fsync=off"));
        settings.forEach((name, value) -> command.addAll(List.of("-c", name + "=" + value)));
        var container = new PostgreSQLContainer("postgres:17-alpine");
        container.setCommand(command.toArray(String[]::new));
        container.start();
        return new PostgresContainer(container);
    }

    @Override
    public PostgresLogin superuser() {
        return new PostgresLogin(
                container.getHost(),
                container.getMappedPort(PostgreSQLContainer.POSTGRESQL_PORT),
                container.getDatabaseName(),
                container.getUsername(),
                container.getPassword());
    }

    @Override
    public void close() {
        container.stop();
    }
}
