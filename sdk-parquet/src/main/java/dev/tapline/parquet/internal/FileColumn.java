package dev.tapline.parquet.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tapline.data.Column;
import dev.tapline.data.Json;
import dev.tapline.data.Type;
import dev.tapline.data.internal.ColumnVector;
import dev.tapline.data.internal.TextBuffer;
import dev.tapline.data.internal.Values;
import java.math.BigDecimal;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimeUnit;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.apache.parquet.schema.Types;

/**
 * How one file stores a column. A type has a usual way, which does not depend on the values, so that a stream's files agree.
 * Only a value that it cannot hold exactly leads to another.
 *
 * @param stored the type that the file declares
 * @param nanos whether a time or timestamp is in nanoseconds, as against microseconds
 */
record FileColumn(Column column, Type stored, boolean nanos) {
    /** Appends a cell that has a value, in the plain encoding; a boolean as a byte. */
    interface Encoder {
        void write(ColumnVector vector, int row, TextBuffer to);
    }

    private static final String UNSIZED_KEY = "tapline.unsized_decimals";
    // What other engines read at most.
    private static final int MOST_DIGITS = 38;
    private static final int INT32_DIGITS = 9;
    private static final int USUAL_SCALE = 18;
    private static final int NANOS_A_MICRO = 1_000;

    /** Returns the first way that holds some rows of a column. Text holds anything. */
    static FileColumn choose(Column column, ColumnVector vector, int rows) {
        return ways(column)
                .filter(way -> way.holds(vector, rows))
                .findFirst()
                .orElse(new FileColumn(column, Type.TEXT, false));
    }

    /** Returns the ways that keep a column's meaning, the usual one first. */
    static Stream<FileColumn> ways(Column column) {
        if (hasFreeScale(column)) {
            // A few scales come first, so that streams and loads tend to agree.
            return IntStream.concat(IntStream.of(USUAL_SCALE, 9, 28, 0), IntStream.rangeClosed(1, MOST_DIGITS))
                    .mapToObj(scale -> new FileColumn(column, Type.decimal(MOST_DIGITS, scale), false));
        }
        return Stream.of(new FileColumn(column, column.type(), false), new FileColumn(column, column.type(), true));
    }

    /** Says whether a column is a decimal whose own size cannot be stored, or that has none. */
    static boolean hasFreeScale(Column column) {
        Type type = column.type();
        return type.kind() == Type.Kind.DECIMAL && (type.precision() == 0 || type.precision() > MOST_DIGITS);
    }

    static MessageType schema(List<FileColumn> columns) {
        return new MessageType(
                "schema", List.copyOf(columns.stream().map(FileColumn::field).toList()));
    }

    /** Returns the footer's note of the decimals whose size is not the source's. */
    static Map<String, String> notes(List<FileColumn> columns) {
        List<String> unsized = columns.stream()
                .filter(way -> way.column.type().equals(Type.DECIMAL) && way.stored.kind() == Type.Kind.DECIMAL)
                .map(way -> way.column.name())
                .toList();
        return unsized.isEmpty()
                ? Map.of()
                : Map.of(UNSIZED_KEY, Json.of(unsized).toString());
    }

    static Set<String> unsizedDecimals(Map<String, String> notes) {
        return Set.copyOf(Json.parse(notes.getOrDefault(UNSIZED_KEY, "[]")).asTexts());
    }

    boolean isUsual() {
        return ways(column).findFirst().equals(Optional.of(this));
    }

    boolean holds(ColumnVector vector, int rows) {
        IntPredicate holds = switch (stored.kind()) {
            case DECIMAL ->
                stored.equals(column.type())
                        ? null
                        : row -> (stored.scale() == USUAL_SCALE && vector.isPacked(row))
                                || stored.holds((BigDecimal) vector.value(row));
            case DATE -> row -> vector.number(row) == (int) vector.number(row);
            case TIME -> row -> nanos || vector.number(row) % NANOS_A_MICRO == 0;
            case TIMESTAMP -> row -> (nanos || vector.detail(row) % NANOS_A_MICRO == 0) && isInRange(vector, row);
            default -> null;
        };
        for (int row = 0; holds != null && row < rows; row++) {
            if (vector.hasValue(row) && !holds.test(row)) {
                return false;
            }
        }
        return true;
    }

    /** Every column is optional, since a record may lack it. */
    PrimitiveType field() {
        TimeUnit unit = nanos ? TimeUnit.NANOS : TimeUnit.MICROS;
        Types.PrimitiveBuilder<PrimitiveType> field = switch (stored.kind()) {
            case BOOLEAN -> Types.optional(PrimitiveTypeName.BOOLEAN);
            case INTEGER ->
                stored.width() == 0
                        ? Types.optional(PrimitiveTypeName.INT64)
                        : Types.optional(PrimitiveTypeName.INT32)
                                .as(LogicalTypeAnnotation.intType(stored.width(), true));
            case DECIMAL ->
                (stored.precision() > ColumnVector.DECIMAL_DIGITS
                                ? sixteenBytes()
                                : Types.optional(
                                        stored.precision() > INT32_DIGITS
                                                ? PrimitiveTypeName.INT64
                                                : PrimitiveTypeName.INT32))
                        .as(LogicalTypeAnnotation.decimalType(stored.scale(), stored.precision()));
            case DOUBLE -> Types.optional(stored.width() == 0 ? PrimitiveTypeName.DOUBLE : PrimitiveTypeName.FLOAT);
            case TEXT ->
                stored.equals(Type.UUID)
                        ? sixteenBytes().as(LogicalTypeAnnotation.uuidType())
                        : Types.optional(PrimitiveTypeName.BINARY).as(LogicalTypeAnnotation.stringType());
            case DATE -> Types.optional(PrimitiveTypeName.INT32).as(LogicalTypeAnnotation.dateType());
            case TIME -> Types.optional(PrimitiveTypeName.INT64).as(LogicalTypeAnnotation.timeType(false, unit));
            case TIMESTAMP ->
                Types.optional(PrimitiveTypeName.INT64)
                        .as(LogicalTypeAnnotation.timestampType(stored.equals(Type.TIMESTAMP), unit));
            case BINARY -> Types.optional(PrimitiveTypeName.BINARY);
            case JSON -> Types.optional(PrimitiveTypeName.BINARY).as(LogicalTypeAnnotation.jsonType());
        };
        return field.named(column.name());
    }

    Encoder encoder() {
        return switch (stored.kind()) {
            case BOOLEAN -> numbers(1);
            case INTEGER, DATE -> numbers(stored.equals(Type.INTEGER) ? Long.BYTES : Integer.BYTES);
            case DECIMAL -> decimals();
            case DOUBLE ->
                stored.width() == 0
                        ? numbers(Long.BYTES)
                        : (vector, row, to) -> to.putWord(Float.floatToIntBits((float) vector.real(row)), Float.BYTES);
            case TEXT, JSON -> stored.equals(Type.UUID) ? FileColumn::writeUuid : FileColumn::writeText;
            case TIME -> (vector, row, to) -> to.putWord(vector.number(row) / (nanos ? 1 : NANOS_A_MICRO), Long.BYTES);
            case TIMESTAMP -> (vector, row, to) -> to.putWord(ticks(vector, row), Long.BYTES);
            case BINARY -> (vector, row, to) -> writeBytes((byte[]) vector.value(row), to);
        };
    }

    private static Encoder numbers(int bytes) {
        return (vector, row, to) -> to.putWord(vector.number(row), bytes);
    }

    private static Types.PrimitiveBuilder<PrimitiveType> sixteenBytes() {
        return Types.optional(PrimitiveTypeName.FIXED_LEN_BYTE_ARRAY).length(Decimals.WIDE_BYTES);
    }

    private boolean isInRange(ColumnVector vector, int row) {
        return Math.abs(vector.number(row)) < Long.MAX_VALUE / Decoder.NANOS_A_SECOND * (nanos ? 1 : NANOS_A_MICRO);
    }

    private long ticks(ColumnVector vector, int row) {
        return nanos
                ? vector.number(row) * Decoder.NANOS_A_SECOND + vector.detail(row)
                : vector.number(row) * (Decoder.NANOS_A_SECOND / NANOS_A_MICRO) + vector.detail(row) / NANOS_A_MICRO;
    }

    private Encoder decimals() {
        int scale = stored.scale();
        int bytes = stored.precision() <= INT32_DIGITS ? Integer.BYTES : Long.BYTES;
        return stored.precision() <= ColumnVector.DECIMAL_DIGITS
                ? (vector, row, to) -> to.putWord(Decimals.unscaled(vector, row, scale), bytes)
                : (vector, row, to) -> Decimals.putUnscaled(vector, row, scale, to);
    }

    private static void writeUuid(ColumnVector vector, int row, TextBuffer to) {
        byte[] text = vector.utf8();
        for (int i = 0, at = (int) vector.number(row); i < Decimals.WIDE_BYTES; i++, at += 2) {
            at += text[at] == '-' ? 1 : 0;
            to.putWord((HexFormat.fromHexDigit(text[at]) << 4) | HexFormat.fromHexDigit(text[at + 1]), 1);
        }
    }

    private static void writeText(ColumnVector vector, int row, TextBuffer to) {
        if (vector.kind() == Type.Kind.TEXT && vector.isPacked(row)) {
            int start = (int) vector.number(row);
            to.putWord(vector.detail(row), Integer.BYTES);
            to.put(vector.utf8(), start, start + vector.detail(row));
        } else {
            writeBytes(Values.text(vector.value(row)).getBytes(UTF_8), to);
        }
    }

    private static void writeBytes(byte[] bytes, TextBuffer to) {
        to.putWord(bytes.length, Integer.BYTES);
        to.put(bytes);
    }
}
