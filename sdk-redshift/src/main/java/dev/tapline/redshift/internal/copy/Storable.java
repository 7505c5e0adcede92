package dev.tapline.redshift.internal.copy;

import dev.tapline.data.Json;
import dev.tapline.data.internal.ColumnVector;
import dev.tapline.jdbc.internal.write.encode.CellFormat;
import dev.tapline.redshift.internal.dialect.RedshiftTypes;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Which values Redshift cannot hold as they are, apart from their text. */
final class Storable {
    private static final Instant FIRST = Instant.parse("0001-01-01T00:00:00Z");
    private static final Instant LAST = Instant.parse("9999-12-31T23:59:59.999999Z");
    private static final String MEND = " Change it with Sync.map, or exclude the column.";

    private Storable() {}

    /** Returns what is wrong with a value and what to do about it, or null if nothing is. */
    static @Nullable String problem(Object value) {
        String problem = null;
        if (value instanceof Instant instant) {
            boolean inRange = !instant.isBefore(FIRST) && instant.getEpochSecond() <= LAST.getEpochSecond();
            return inRange ? CellFormat.finerThanAMicrosecond("Redshift", instant) : outOfRange() + MEND;
        } else if (value instanceof LocalDate date) {
            problem = date.getYear() < 1 || date.getYear() > 9999 ? outOfRange() : null;
        } else if (value instanceof LocalTime time) {
            return CellFormat.finerThanAMicrosecond("Redshift", time);
        } else if (value instanceof byte[] bytes && bytes.length == 0) {
            problem = "COPY would load an empty binary value as NULL.";
        } else if (value instanceof Json json) {
            return inJson(json);
        }
        return problem == null ? null : problem + MEND;
    }

    /** Says whether a packed cell other than text can be stored. */
    static boolean isStorable(ColumnVector vector, int row) {
        return switch (vector.kind()) {
            case TIMESTAMP ->
                vector.number(row) >= FIRST.getEpochSecond()
                        && vector.number(row) <= LAST.getEpochSecond()
                        && vector.detail(row) % 1_000 == 0;
            case DATE, TIME -> problem(vector.value(row)) == null;
            default -> true;
        };
    }

    private static String outOfRange() {
        return "only the years 1 to 9999 can be loaded.";
    }

    private static @Nullable String inJson(Json json) {
        Stream<Json> nested = Stream.empty();
        if (json instanceof Json.Num number
                && number.value().stripTrailingZeros().precision() > RedshiftTypes.MOST_DIGITS) {
            return "SUPER would round a number of more than 38 digits." + MEND;
        } else if (json instanceof Json.Arr array) {
            nested = array.items().stream();
        } else if (json instanceof Json.Obj object) {
            nested = object.members().values().stream();
        }
        return nested.map(Storable::inJson).filter(Objects::nonNull).findFirst().orElse(null);
    }
}
