package dev.tapline.testkit.td;

import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** The databases, tables and sessions, and the rules for their names. The caller locks. */
final class Account {
    private static final Pattern NAME = Pattern.compile("[a-z0-9_]{3,128}");
    private static final Pattern SESSION_NAME = Pattern.compile("[\\w-]{1,255}");

    final Map<String, Map<String, Table>> databases = new TreeMap<>();
    final Map<String, BulkImport> sessions = new TreeMap<>();
    int pollsAJob = 1;
    private long lastId;

    long nextId() {
        return ++lastId;
    }

    void createDatabase(String name) {
        if (databases.putIfAbsent(valid(name), new TreeMap<>()) != null) {
            throw ApiError.conflict("Database " + name + " already exists");
        }
    }

    Map<String, Table> database(String name) {
        return found(databases, "Database", name);
    }

    Table table(String database, String name) {
        return found(database(database), "Table", name);
    }

    Table createTable(String database, String name) {
        Table table = new Table(nextId(), database, valid(name));
        if (database(database).putIfAbsent(name, table) != null) {
            throw ApiError.conflict("Table " + name + " already exists");
        }
        return table;
    }

    void delete(Table table) {
        database(table.database).remove(table.name);
        table.deleted = true;
    }

    void rename(Table table, String to, boolean overwrite) {
        Map<String, Table> tables = database(table.database);
        Table existing = tables.get(valid(to));
        if (existing != null) {
            if (!overwrite || existing.id == table.id) {
                throw ApiError.conflict("Table " + to + " already exists");
            }
            delete(existing);
        }
        tables.remove(table.name);
        place(table, to);
    }

    void swap(Table first, Table second) {
        String firstName = first.name;
        place(first, second.name);
        place(second, firstName);
    }

    BulkImport session(String name) {
        return found(sessions, "Session", name);
    }

    String statusOfJob(String job) {
        return sessions.values().stream()
                .flatMap(session -> session.statusOfJob(job).stream())
                .findFirst()
                .orElseThrow(() -> ApiError.notFound("Job " + job));
    }

    void createSession(String name, Table table) {
        if (!SESSION_NAME.matcher(name).matches()) {
            throw ApiError.invalid("Invalid session name " + name);
        }
        if (sessions.putIfAbsent(name, new BulkImport(name, table)) != null) {
            throw ApiError.conflict("Session " + name + " already exists");
        }
    }

    private void place(Table table, String name) {
        table.name = name;
        database(table.database).put(name, table);
    }

    private static <T> T found(Map<String, T> all, String kind, String name) {
        T one = all.get(name);
        if (one == null) {
            throw ApiError.notFound(kind + " " + name);
        }
        return one;
    }

    private static String valid(String name) {
        if (!NAME.matcher(name).matches()) {
            throw ApiError.invalid("Name " + name + " must be 3 to 128 lower-case letters, digits and underscores");
        }
        return name;
    }
}
