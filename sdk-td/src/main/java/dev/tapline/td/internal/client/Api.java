package dev.tapline.td.internal.client;

import static java.net.URLEncoder.encode;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.apache.hc.core5.http.HttpStatus.SC_CONFLICT;
import static org.apache.hc.core5.http.HttpStatus.SC_NOT_FOUND;

import dev.tapline.data.Json;
import dev.tapline.td.internal.encode.PartFile;
import dev.tapline.td.internal.encode.TdType;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Predicate;
import java.util.zip.GZIPInputStream;
import org.apache.hc.core5.http.ContentType;
import org.apache.hc.core5.http.io.entity.EntityTemplate;
import org.msgpack.core.MessagePack;
import org.msgpack.core.MessagePackException;
import org.msgpack.core.MessageUnpacker;

/** The calls of Treasure Data's API that a load needs. Each one survives a lost reply. */
public final class Api {
    private final RetryingClient client;

    public Api(Transport transport, Connection connection) {
        this.client = new RetryingClient(transport, connection);
    }

    /** Returns the same calls with {@linkplain Connection#impatient little patience}. */
    public Api impatient() {
        return new Api(client.transport(), client.connection().impatient());
    }

    public Optional<Table> table(String database, String name) {
        return client.find(Request.get("table/show", database, name), Table::fromJson);
    }

    /** Returns nothing if there is no such database. */
    public Optional<List<String>> tableNames(String database) {
        return client.find(
                Request.get("table/list", database),
                reply -> reply.get("tables").asList().stream()
                        .map(table -> table.asObject().get("name").asText())
                        .toList());
    }

    /** Creates the table and its database, where they are missing. */
    public Table createTable(String database, String name) {
        Request create = Request.post("table/create", database, name, "log");
        if (client.send(create, SC_CONFLICT, SC_NOT_FOUND).status() == SC_NOT_FOUND) {
            client.send(Request.post("database/create", database), SC_CONFLICT);
            client.send(create, SC_CONFLICT);
        }
        return client.get(Request.get("table/show", database, name), Table::fromJson);
    }

    /** Adds columns. Treasure Data makes an alias for a key that is not a valid name. */
    public void addColumns(String database, String table, Map<String, TdType> columns) {
        List<List<String>> tuples = columns.entrySet().stream()
                .map(column -> List.of(column.getKey(), column.getValue().toString()))
                .toList();
        client.send(Request.post("table/append-schema", database, table).withJson("schema", tuples));
    }

    public void setColumns(String database, String table, List<List<Json>> tuples) {
        client.send(Request.post("table/update-schema", database, table).withJson("schema", tuples));
    }

    public void setExpireDays(String database, String table, String days) {
        client.send(Request.post("table/update", database, table).withForm("expire_days=" + encode(days, UTF_8)));
    }

    /** Returns once the table no longer has its old name, whoever saw to that. Says whether this call's reply said so. */
    public boolean renameOver(String database, String from, String to) {
        AtomicBoolean foundGone = new AtomicBoolean();
        client.sendOnce(Request.post("table/rename", database, from, to).withForm("overwrite=true"), () -> {
            foundGone.set(table(database, from).isEmpty());
            return foundGone.get();
        });
        return !foundGone.get();
    }

    public void deleteTable(String database, String name) {
        client.send(Request.post("table/delete", database, name), SC_NOT_FOUND);
    }

    public Optional<Session> session(String name) {
        return client.find(Request.get("bulk_import/show", name), Session::fromJson);
    }

    public List<Session> sessions() {
        return client.get(
                Request.get("bulk_import/list"),
                reply -> reply.get("bulk_imports").asList().stream()
                        .map(Session::fromJson)
                        .toList());
    }

    /** Returns the session of this name, which may be an existing one for another table. */
    public Session createSession(String name, String database, String table) {
        client.send(Request.post("bulk_import/create", name, database, table), SC_CONFLICT);
        return client.get(Request.get("bulk_import/show", name), Session::fromJson);
    }

    public void uploadPart(String session, String part, PartFile file, long size) {
        EntityTemplate content = new EntityTemplate(size, ContentType.APPLICATION_OCTET_STREAM, null, file::copyTo);
        client.send(Request.put(content, "bulk_import/upload_part", session, part));
    }

    public List<String> parts(String session) {
        return client.get(
                Request.get("bulk_import/list_parts", session),
                reply -> reply.get("parts").asTexts());
    }

    public void deletePart(String session, String part) {
        client.send(Request.post("bulk_import/delete_part", session, part), SC_NOT_FOUND);
    }

    public void freeze(String session) {
        sendOnce(Request.post("bulk_import/freeze", session), session, Session::frozen);
    }

    public void unfreeze(String session) {
        sendOnce(Request.post("bulk_import/unfreeze", session), session, now -> !now.frozen());
    }

    public void perform(String session, Optional<String> pool) {
        Request perform = Request.post("bulk_import/perform", session);
        Request request = pool.isEmpty()
                ? perform.withForm("priority=0")
                : perform.withQuery("priority=0").withJson("pool_name", pool.get());
        sendOnce(request, session, now -> now.status() != Session.Status.UPLOADING);
    }

    /** Returns once the session has left the status ready. */
    public void commit(String session) {
        sendOnce(Request.post("bulk_import/commit", session), session, now -> now.status() != Session.Status.READY);
    }

    /** Says whether a job was killed or has failed, which its session does not show. */
    boolean hasFailed(String job) {
        Optional<String> status = client.find(
                Request.get("job/status", job), reply -> reply.get("status").asText());
        return List.of("killed", "error").contains(status.orElse(""));
    }

    public void deleteSession(String session) {
        client.send(Request.post("bulk_import/delete", session), SC_NOT_FOUND);
    }

    /** Returns the first records that the perform job found invalid, as JSON text. */
    public List<String> errorRecords(String session, int limit) {
        List<String> records = new ArrayList<>();
        byte[] packed =
                client.send(Request.get("bulk_import/error_records", session)).body();
        if (packed.length == 0) {
            return records;
        }
        try (MessageUnpacker in =
                MessagePack.newDefaultUnpacker(new GZIPInputStream(new ByteArrayInputStream(packed)))) {
            while (records.size() < limit && in.hasNext()) {
                records.add(in.unpackValue().toJson());
            }
        } catch (IOException | MessagePackException e) {
            records.add("(the rest cannot be read: " + e + ")");
        }
        return records;
    }

    private void sendOnce(Request request, String session, Predicate<Session> tookEffect) {
        client.sendOnce(request, () -> session(session).filter(tookEffect).isPresent());
    }
}
