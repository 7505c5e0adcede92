package dev.tapline.data;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tapline.catalog.internal.JsonSchema;
import dev.tapline.data.internal.Casts;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class TypeTest {
    private static final List<Type> NARROW =
            List.of(Type.INT16, Type.INT32, Type.FLOAT, Type.text(3), Type.text(40), Type.UUID, Type.LOCAL_TIMESTAMP);
    private static final List<Type> ALL = Stream.concat(
                    NARROW.stream(), Stream.of(Type.Kind.values()).map(Type::of))
            .toList();

    @Test
    void everyTypeComesBackFromItsNameAndItsJsonSchema() {
        Schema schema = new Schema(
                "all",
                ALL.stream().map(type -> Column.of(type.toString(), type)).toList(),
                List.of());

        assertThat(schema.names())
                .startsWith("int16", "int32", "float", "text(3)", "text(40)", "uuid", "local_timestamp");
        assertThat(Schema.fromJson(schema.toJson())).isEqualTo(schema);
        assertThat(JsonSchema.parse("all", JsonSchema.of(schema), List.of())).isEqualTo(schema);
    }

    @Test
    void anotherTapsLimitsNarrowNothing() {
        Json property = Json.parse("{\"type\": \"string\", \"format\": \"uuid\", \"maxLength\": 36}");

        assertThat(JsonSchema.column("a", property, Json.object()).type()).isEqualTo(Type.TEXT);
    }

    @Test
    void widensToTheNarrowestTypeThatHoldsBoth() {
        assertThat(Type.INT16.widen(Type.INT32)).isEqualTo(Type.INT32);
        assertThat(Type.INT32.widen(Type.INTEGER)).isEqualTo(Type.INTEGER);
        assertThat(Type.INT32.widen(Type.decimal(4, 1))).isEqualTo(Type.DECIMAL);
        assertThat(Type.FLOAT.widen(Type.DOUBLE)).isEqualTo(Type.DOUBLE);
        assertThat(Type.text(3).widen(Type.text(40))).isEqualTo(Type.text(40));
        assertThat(Type.text(3).widen(Type.UUID)).isEqualTo(Type.TEXT);
        assertThat(Type.text(3).widen(Type.INT16)).isEqualTo(Type.TEXT);
        assertThat(Type.DATE.widen(Type.LOCAL_TIMESTAMP)).isEqualTo(Type.LOCAL_TIMESTAMP);
        assertThat(Type.TIMESTAMP.widen(Type.LOCAL_TIMESTAMP)).isEqualTo(Type.TIMESTAMP);
        ALL.forEach(a -> ALL.forEach(b -> assertThat(a.widen(b)).isEqualTo(b.widen(a))));
    }

    @Test
    void aValuePastItsWidthIsRefused() {
        assertRefused(Type.INT16, 32_768L);
        assertRefused(Type.INT32, -2_147_483_649L);
        assertRefused(Type.FLOAT, 1e300);
        assertRefused(Type.text(2), "abc");
        assertRefused(Type.UUID, "not one");
        assertThat(Type.FLOAT.fits(0.1)).isTrue();
        assertThat(Type.FLOAT.fits(0.1 + 0.2)).isFalse();
        assertThat(Casts.to(Type.FLOAT, 0.1 + 0.2)).isEqualTo(0.3);
        assertThatThrownBy(() -> new Type(Type.Kind.INTEGER, 0, 0, 8, Type.Variant.PLAIN))
                .isInstanceOf(ConfigException.class);
    }

    private static void assertRefused(Type type, Object value) {
        assertThat(Casts.to(type, value)).isNull();
        assertThatThrownBy(() -> Row.of(Schema.of("s", Column.of("a", type)), value))
                .isInstanceOf(DataException.class);
    }
}
