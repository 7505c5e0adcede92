package dev.tapline.spark;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tapline.data.Column;
import dev.tapline.data.Row;
import dev.tapline.data.Schema;
import dev.tapline.data.Type;
import java.time.LocalDateTime;
import java.util.List;
import java.util.UUID;
import org.apache.spark.sql.types.StructType;
import org.junit.jupiter.api.Test;

class NarrowTypesTest {
    @Test
    void passThroughSparkUnchanged() {
        Schema schema = Schema.of(
                "narrow",
                Column.of("a", Type.INT16),
                Column.of("b", Type.INT32),
                Column.of("c", Type.FLOAT),
                Column.of("d", Type.text(5)),
                Column.of("e", Type.UUID),
                Column.of("f", Type.LOCAL_TIMESTAMP));
        Row row = Row.of(schema, -1, 2, 0.1f, "five!", new UUID(1, 2), LocalDateTime.parse("2024-03-10T02:30"));

        StructType columns = ToSpark.schema(schema);

        assertThat(columns.catalogString())
                .isEqualTo("struct<a:smallint,b:int,c:float,d:string,e:string,f:timestamp_ntz>");
        assertThat(new FromSpark("narrow", columns, List.of()).row(new ToSpark(schema, columns).row(row)))
                .isEqualTo(row);
    }
}
