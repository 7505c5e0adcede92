package dev.tapline.td;

import dev.tapline.Targets;
import dev.tapline.data.Json;
import dev.tapline.data.Row;
import dev.tapline.data.Schema;
import dev.tapline.data.Type;
import dev.tapline.spi.TwoPhaseTarget;
import dev.tapline.testkit.contract.TwoPhaseTargetContract;
import dev.tapline.testkit.td.LocalTreasureData;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.util.HexFormat;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.extension.RegisterExtension;

class ContractTest extends TwoPhaseTargetContract {
    @RegisterExtension
    static final LocalTreasureData TD = LocalTreasureData.start();

    private final TwoPhaseTarget target = Targets.treasureData(TdFixture.config(TD, ""));

    @AfterEach
    void reset() {
        target.close();
        TD.reset();
    }

    @Override
    protected TwoPhaseTarget target() {
        return target;
    }

    @Override
    protected List<Row> stored(Schema schema) {
        String table = schema.stream().length() == 1 ? schema.stream() + "__" : schema.stream();
        return TD.rows(TdFixture.DB, table).stream()
                .map(stored -> Row.of(
                        schema,
                        schema.columns().stream()
                                .map(column -> read(stored.get(column.name()), column.type()))
                                .toArray()))
                .toList();
    }

    private static Object read(Object value, Type type) {
        if (value == null) {
            return null;
        }
        return switch (type.kind()) {
            case BOOLEAN -> (Long) value == 1;
            case INTEGER, DOUBLE, TEXT -> value;
            case DECIMAL -> new BigDecimal(value.toString());
            case DATE -> LocalDate.parse((String) value);
            case TIME -> LocalTime.parse((String) value);
            case TIMESTAMP -> Instant.parse(((String) value).replace(' ', 'T') + "Z");
            case BINARY -> HexFormat.of().parseHex((String) value);
            case JSON -> Json.parse((String) value);
        };
    }
}
