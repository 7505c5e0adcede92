package dev.tapline.jdbc.internal.write;

import dev.tapline.data.ConfigException;
import dev.tapline.data.Schema;
import dev.tapline.internal.text.Names;
import dev.tapline.jdbc.internal.OwnNames;
import dev.tapline.jdbc.internal.Session;
import dev.tapline.jdbc.internal.TableName;
import dev.tapline.jdbc.internal.write.ledger.TableOrigin;
import dev.tapline.jdbc.internal.write.routing.Destination;
import dev.tapline.jdbc.internal.write.routing.Hooks;
import dev.tapline.jdbc.internal.write.routing.LoadPolicy;
import dev.tapline.jdbc.internal.write.routing.Routing;
import dev.tapline.jdbc.internal.write.routing.WriteMode;
import dev.tapline.spi.Scope;
import dev.tapline.spi.TwoPhaseTarget;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** Refuses, before any row is staged, streams that could not be loaded under the settings into the tables as they are. */
public record Preflight(WriteDialect dialect, Routing routing, LoadPolicy policy) {

    /** What a stream's table demands of values, and the statements that its schema alone calls for. */
    public record Finding(String stream, ColumnRules rules, List<String> statements, Optional<String> warning) {}

    /** Changes nothing. */
    public List<Finding> check(Session session, List<TwoPhaseTarget.Feed> feeds) throws SQLException {
        List<String> streams =
                feeds.stream().map(feed -> feed.schema().stream()).toList();
        routing.identifiers().requireDistinct("Streams", "", streams, routing::table);
        List<Finding> findings = new ArrayList<>();
        for (TwoPhaseTarget.Feed feed : feeds) {
            findings.add(check(session, feed));
        }
        return findings;
    }

    /** A misspelt name is near one that has no options; a stream that is simply not selected usually is not. */
    List<String> warnings(List<String> streams) {
        List<String> plain = streams.stream()
                .filter(name -> !routing.streamsWithOptions().contains(name))
                .toList();
        return routing.streamsWithOptions().stream()
                .filter(name -> !streams.contains(name))
                .flatMap(name -> Names.nearest(name, plain).stream()
                        .map(near -> "The target has options for \"" + name + "\", but the stream is \"" + near + "\""))
                .toList();
    }

    /** Only a log goes on from a bookmark and may yet empty its table. */
    private static boolean isLogOfChanges(TwoPhaseTarget.Feed feed) {
        return feed.source().resumed()
                && !feed.source().whole()
                && feed.removes().contains(Scope.Kind.WHOLE_SOURCE);
    }

    private Finding check(Session session, TwoPhaseTarget.Feed feed) throws SQLException {
        Schema schema = feed.schema();
        String stream = schema.stream();
        TableName table = routing.table(stream);
        if (OwnNames.isTable(table.name()) || Upsert.usesTable(table.name())) {
            throw new ConfigException(
                    "Tapline needs the table name " + table.name() + ". Give stream " + stream + " a table_name.");
        }
        if (policy.keyRequired() && schema.key().isEmpty()) {
            throw new ConfigException(
                    "Cannot upsert stream " + stream + ": it has no key. Give it one, or leave mode and"
                            + " primary_key_required unset, which appends such streams.");
        }
        WriteMode mode = policy.modeOrDefault();
        StoredTable stored = StoredTable.read(session, dialect, table);
        if (!stored.exists() && isLogOfChanges(feed)) {
            throw new ConfigException("Cannot load the changes of stream " + stream + ": its table " + table
                    + " is not there, so it would lack the earlier rows. Load them all again with Sync.fullRefresh.");
        }
        Destination destination =
                Destination.of(routing, schema, stored.keptColumns(mode).keySet());
        TableOrigin known = stored.origin();
        if (destination.options().name().isEmpty() && known.isForAnother(stream)) {
            throw new ConfigException(
                    "Stream \"" + stream + "\" would go to " + table + ", which holds stream " + known.createdFor()
                            + ". Give it a table_name: another, or " + table.name() + " to load both into one.");
        }
        Optional<TableName> rival = routing.rival(stream);
        if (rival.isPresent()
                && !stored.exists()
                && !dialect.columns(session, rival.get()).isEmpty()) {
            throw new ConfigException("Stream " + stream + " would go to the new table " + table + ", but "
                    + rival.get() + " exists, which pipelinewise-target-"
                    + session.product().toLowerCase(Locale.ROOT)
                    + " would load. Set table_names to pipelinewise or to keep.");
        }
        Optional<TableName> unquoted = routing.unquoted(stream);
        if (unquoted.isPresent() && !stored.exists()) {
            StoredTable other = StoredTable.read(session, dialect, unquoted.get());
            if (other.exists() && !other.origin().isForAnother(stream)) {
                throw new ConfigException("Stream " + stream + " would go to the new table " + table.sql() + ", but "
                        + unquoted.get() + " exists. Say which you mean in the stream's table_name.");
            }
        }
        if (!mode.replaces()) {
            stored.feeders(session).admit(feed.source(), feed.replaces(), destination.rules(policy));
        }
        ColumnRules rules = ColumnRules.of(dialect.types(), stored, destination.options(), policy);
        boolean upserts = policy.keepsOneRowAKey(schema);
        TableShape shape = new TableShape(dialect, policy, destination, stored, mode);
        shape.declare(schema, rules.apply(routing, schema, upserts));
        List<TableChange> changes = shape.plan(session);
        Hooks hooks = destination.options().hooks();
        List<String> statements = new ArrayList<>();
        changes.forEach(change -> statements.addAll(change.statements()));
        statements.addAll(
                stored.exists() ? 0 : statements.size(),
                hooks.before().stream().map(hooks::hide).toList());
        hooks.after().forEach(sql -> statements.add(hooks.hide(sql)));
        changes.forEach(
                change -> change.lifted().map(stored.structure()::restoration).ifPresent(statements::add));
        Optional<String> warning = upserts && stored.exists() && !mode.replaces()
                ? stored.structure().upsertWarning(destination.names(schema.key()))
                : Optional.empty();
        return new Finding(stream, rules, statements, warning);
    }
}
