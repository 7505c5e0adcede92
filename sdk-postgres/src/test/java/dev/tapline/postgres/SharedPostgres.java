package dev.tapline.postgres;

import dev.tapline.testkit.postgres.LocalPostgres;
import java.util.concurrent.atomic.AtomicInteger;

/** The one server of this module's tests, which stops when the JVM exits. */
final class SharedPostgres {
    static final LocalPostgres SERVER = LocalPostgres.start();

    private static final AtomicInteger SCHEMAS = new AtomicInteger();

    private SharedPostgres() {}

    /** Creates a schema that no other test uses. */
    static String newSchema() {
        String name = "s" + SCHEMAS.incrementAndGet();
        SERVER.execute("CREATE SCHEMA " + name);
        return name;
    }
}
