package dev.tapline.examples;

import dev.tapline.Taps;
import dev.tapline.data.Json;
import dev.tapline.data.Row;
import dev.tapline.json.JsonTap;
import dev.tapline.spi.Tap;
import dev.tapline.testkit.contract.TapContract;
import java.util.ArrayList;
import java.util.List;

class JsonTapContractTest extends TapContract {
    private static final int PAGE_SIZE = 2;

    private final List<Json> objects = new ArrayList<>();

    @Override
    protected Tap tap() {
        return Taps.json(SCHEMA.stream(), request -> {
                    int from = request.cursor().map(Integer::valueOf).orElse(0);
                    int to = Math.min(from + PAGE_SIZE, objects.size());
                    return JsonTap.Page.of(objects.subList(from, to), to < objects.size() ? to : null);
                })
                .incremental("id")
                .ascending();
    }

    @Override
    protected void add(List<Row> rows) {
        rows.forEach(row -> objects.add(row.toJson()));
    }

    @Override
    protected boolean canLeaveTheJvm() {
        return false;
    }
}
