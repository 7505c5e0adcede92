package dev.tapline.jdbc.internal.write.columns;

import dev.tapline.data.Column;
import dev.tapline.data.Type;
import dev.tapline.data.internal.Casts;
import dev.tapline.data.internal.ColumnVector;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One column of a writer: makes its values what the table takes, and measures those that are staged. */
public final class StagedColumn {
    private final Column column;
    private final @Nullable FixedColumn fixed;
    private final boolean required;
    private final boolean mayBeAbsent;
    private final boolean holdsAll;
    private final Type staged;
    private final boolean converts;
    private final ValueSizes.Gauge gauge = new ValueSizes.Gauge();

    /** {@code mayBeAbsent} says whether a record may lack the value even if it is required. */
    public StagedColumn(Column column, @Nullable FixedColumn fixed, boolean required, boolean mayBeAbsent) {
        this.mayBeAbsent = mayBeAbsent;
        this.column = column;
        this.fixed = fixed;
        this.required = required;
        this.staged = fixed == null ? column.type() : fixed.staged(column.type());
        this.converts = !staged.equals(column.type());
        this.holdsAll = fixed != null && fixed.holdsAll(staged);
    }

    public String name() {
        return column.name();
    }

    public Type staged() {
        return staged;
    }

    /** Returns the type of the table's column, if it will not change. */
    public Optional<SqlType> fixedType() {
        return Optional.ofNullable(fixed).map(FixedColumn::type);
    }

    /** Says whether values may be of another type than the staged one. */
    public boolean converts() {
        return converts;
    }

    /** Returns the value to stage, or the value itself if it cannot be converted, which {@link #problem} then tells. */
    @Nullable
    public Object convert(@Nullable Object value) {
        if (value == null || fixed == null || !converts) {
            return value;
        }
        return fixed.isAskedNull(value) ? null : Objects.requireNonNullElse(Casts.to(staged, value), value);
    }

    /**
     * Returns why the table cannot hold a converted value of so many bytes, or null if it can.
     *
     * @throws DataException if it can hold no value of this column's type
     */
    @Nullable
    public String problem(@Nullable Object value, int bytes) {
        if (value == null) {
            return required
                    ? "the table's column is NOT NULL. Give it a value with Sync.map, or change the table."
                    : null;
        } else if (fixed == null) {
            return null;
        } else if (converts ? !staged.fits(value) : !staged.kind().javaClass().isInstance(value)) {
            return fixed.cannotHold("this " + column.type());
        } else if (fixed.holds(value, staged, bytes)) {
            return null;
        }
        fixed.require(new ColumnNeed(staged, ValueSizes.LEAST));
        return fixed.cannotHold(value instanceof String ? "this text of " + bytes + " bytes" : "this value unchanged");
    }

    /** Says whether the table takes a packed cell of so many bytes, which is not converted. */
    public boolean takes(ColumnVector vector, int row, int bytes) {
        return fixed == null || holdsAll || fixed.holdsAny(bytes) || fixed.holds(vector.value(row), staged, bytes);
    }

    public boolean mayBeAbsent() {
        return mayBeAbsent;
    }

    public void measure(ColumnVector vector, int row, int bytes) {
        gauge.add(vector, row, bytes);
    }

    public void measure(Object value, int bytes) {
        gauge.add(value, bytes);
    }

    public ColumnNeed measured() {
        return new ColumnNeed(staged, gauge.sizes());
    }

    /** Returns what is known to be needed before any value is seen. */
    public ColumnNeed declared() {
        // A file's column that is empty throughout is declared as text, and fits any type.
        boolean mayBeEmpty = fixed != null && staged.kind() == Type.Kind.TEXT && column.nullable();
        return new ColumnNeed(staged, mayBeEmpty ? ValueSizes.NONE : ValueSizes.LEAST);
    }
}
