package dev.tapline.jdbc.internal.write;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.tapline.data.Batch;
import dev.tapline.data.Column;
import dev.tapline.data.ConfigException;
import dev.tapline.data.DataException;
import dev.tapline.data.Type;
import dev.tapline.data.internal.Values;
import dev.tapline.internal.text.Digests;
import dev.tapline.jdbc.internal.OwnNames;
import dev.tapline.jdbc.internal.Sql;
import dev.tapline.jdbc.internal.TableName;
import dev.tapline.jdbc.internal.read.ReadDialect;
import dev.tapline.jdbc.internal.read.TableReader;
import dev.tapline.jdbc.internal.write.columns.Coercions;
import dev.tapline.jdbc.internal.write.columns.SqlType;
import dev.tapline.jdbc.internal.write.columns.SqlType.Family;
import dev.tapline.jdbc.internal.write.routing.Destination;
import dev.tapline.spi.Scope;
import dev.tapline.spi.TableSources;
import dev.tapline.spi.TwoPhaseTarget;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A table for reading back, and the conditions by which a load finds some of its rows again. */
record TableContents(
        TargetContext target,
        TwoPhaseTarget.Feed feed,
        Destination destination,
        TableStructure structure,
        TableSources sources)
        implements TwoPhaseTarget.Contents {
    static TableContents of(TargetContext target, TwoPhaseTarget.Feed feed) {
        TableName table = target.routing().table(feed.schema().stream());
        return target.database().autocommit("look at " + table, session -> {
            StoredTable stored = StoredTable.read(session, target.dialect(), table);
            boolean own = !stored.exists() || target.policy().modeOrDefault().replaces();
            TableSources sources = own ? TableSources.NONE : stored.feeders(session);
            Destination destination = Destination.of(
                    target.routing(), feed.schema(), stored.columns().keySet());
            return new TableContents(target, feed, destination, stored.structure(), sources);
        });
    }

    /** Returns the condition for a range. */
    static String condition(Scope.Range range, Destination destination, Map<String, SqlType> types) {
        String column = destination.names(List.of(range.column())).get(0);
        SqlType held = requireNonNull(types.get(column));
        boolean numbers = range.type().kind() == Type.Kind.INTEGER;
        if (!(numbers ? Set.of(Family.INTEGER, Family.DECIMAL) : Set.of(Family.DATE, Family.TIMESTAMP))
                .contains(held.family())) {
            throw new ConfigException("Cannot find a range in " + destination.table() + ": its column " + column
                    + " is " + held + ". Use Sync.repair.");
        }
        String type = numbers ? "BIGINT" : held.name().endsWith(" with time zone") ? "TIMESTAMPTZ" : "TIMESTAMP";
        Function<Object, String> bound = value -> "CAST('"
                + Values.text(Values.widen(value, numbers ? Type.INTEGER : Type.TIMESTAMP))
                        .replace('T', ' ')
                        .replace("Z", type.equals("TIMESTAMPTZ") ? "+00" : "")
                + "' AS " + type + ")";
        return Sql.name(column) + " >= " + bound.apply(range.lower()) + " AND " + Sql.name(column) + " < "
                + bound.apply(range.upper());
    }

    @Override
    public Optional<Form> form(Column column) {
        String name = destination.columns().getOrDefault(column.name(), "");
        SqlType type = structure.columns().get(name);
        Coercions coercions = destination.options().extras().coercions();
        boolean isKey = feed.schema().key().contains(column.name());
        if (target.policy().skipUpdates() && target.policy().keepsOneRowAKey(feed.schema()) && !isKey) {
            return Optional.empty();
        } else if (type == null) {
            return Optional.of(new Form(Type.TEXT, Optional.empty()));
        } else if ((structure.isComputed(name) && !isKey)
                || (column.type().kind() == Type.Kind.TEXT && coercions.hasOwnFormat(type.family()))) {
            return Optional.empty();
        }
        Type held = switch (type.family()) {
            case BOOLEAN -> Type.BOOLEAN;
            case INTEGER, DECIMAL -> Type.DECIMAL;
            case FLOAT -> type.name().equals("real") ? Type.FLOAT : Type.DOUBLE;
            case DATE, TIMESTAMP -> Type.TIMESTAMP;
            case TIME -> Type.TIME;
            case BINARY -> Type.BINARY;
            case JSON -> Type.JSON;
            case VARCHAR, CHAR -> Type.TEXT;
            case OTHER -> type.name().equals("uuid") ? Type.UUID : Type.TEXT;
        };
        boolean ofText = column.type().kind() == Type.Kind.TEXT || column.type().kind() == Type.Kind.JSON;
        Optional<UnaryOperator<Object>> mending = target.loader().mending();
        boolean textChanges =
                mending.isPresent() || coercions.cutsText() || coercions.trimsText() || coercions.loadsAsNull("");
        if (type.family() == Family.CHAR
                || (type.family() == Family.DECIMAL && coercions.roundsDecimals())
                || (ofText && textChanges)) {
            UnaryOperator<Object> mend = mending.orElse(UnaryOperator.identity());
            return Optional.of(new Form(
                    held, Optional.of(value -> loaded(mend.apply(requireNonNull(value)), type, coercions))));
        }
        return Optional.of(new Form(held, Optional.empty()));
    }

    @Override
    public Optional<String> newestBy() {
        return destination
                .newestBy()
                .flatMap(column -> feed.schema().names().stream()
                        .filter(name -> column.equals(destination.columns().get(name)))
                        .findFirst());
    }

    @Override
    public boolean deletesMarkedRows() {
        return target.policy().hardDelete() && target.policy().keepsOneRowAKey(feed.schema());
    }

    @Override
    public void read(Query query, Consumer<Batch> batches) {
        Map<String, SqlType> types = structure.columns();
        String mark = sources.markFor(feed.source());
        boolean marked = types.containsKey(OwnNames.SOURCE);
        if (types.isEmpty()
                || (query.ofOthers() ? !marked || !sources.isSharedBy(feed.source()) : !marked && !mark.isEmpty())) {
            return;
        }
        String condition = !marked || target.policy().modeOrDefault().replaces()
                ? "1 = 1"
                : "COALESCE(" + OwnNames.SOURCE + ", '') " + (query.ofOthers() ? "<>" : "=") + " " + word(mark);
        if (!query.withoutTags().isEmpty() && types.containsKey(OwnNames.TAG)) {
            condition += " AND COALESCE(" + OwnNames.TAG + ", '')"
                    + query.withoutTags().stream()
                            .map(TableContents::word)
                            .collect(Collectors.joining(", ", " NOT IN (", ")"));
        }
        if (query.range().isPresent()) {
            Scope.Range range = query.range().get();
            String column = destination.names(List.of(range.column())).get(0);
            if (types.containsKey(column)) {
                condition +=
                        " AND (" + Sql.name(column) + " IS NULL OR (" + condition(range, destination, types) + "))";
            }
        }
        ReadDialect reading = target.dialect().reading(target.database().timeout());
        Optional<String> tag = query.located() ? Optional.of(locator(target.dialect(), types)) : Optional.empty();
        new TableReader(target.database(), reading, destination.table())
                .read(destination.columns(), tag, condition, batches);
    }

    /** Does to a value what the user has asked a load to do. CHAR pads with spaces, which are no part of a value. */
    private static @Nullable Object loaded(Object value, SqlType type, Coercions coercions) {
        if (value instanceof BigDecimal number && type.family() == Family.DECIMAL && coercions.roundsDecimals()) {
            return number.setScale(type.scale(), RoundingMode.HALF_UP);
        }
        if (!(value instanceof String text)) {
            return value;
        }
        if (coercions.loadsAsNull(text)) {
            return null;
        }
        byte[] bytes = text.getBytes(UTF_8);
        int end = coercions.cutsText() && type.size() > 0 ? Math.min(bytes.length, type.size()) : bytes.length;
        while (end > 0 && end < bytes.length && (bytes[end] & 0xC0) == 0x80) {
            end--;
        }
        while (end > 0 && bytes[end - 1] == ' ' && (type.family() == Family.CHAR || coercions.trimsText())) {
            end--;
        }
        return new String(bytes, 0, end, UTF_8);
    }

    /** Digests all of a row's values. A null adds nothing, so the digest outlasts the adding of a column. */
    static String locator(WriteDialect dialect, Map<String, SqlType> types) {
        return new TreeMap<>(types)
                .entrySet().stream()
                        .map(column -> "COALESCE('" + Digests.hex(6, column.getKey()) + "' || MD5("
                                + dialect.types().asText(column.getValue(), Sql.name(column.getKey())) + "), '')")
                        .collect(Collectors.joining(" || ", "MD5(", ")"));
    }

    private static String word(String text) {
        if (!text.matches("[\\w-]*")) {
            throw new DataException(
                    "The state has a source's id or a tag with other signs than letters and digits. Restore it from a backup.");
        }
        return "'" + text + "'";
    }
}
