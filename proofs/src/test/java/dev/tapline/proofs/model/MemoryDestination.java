package dev.tapline.proofs.model;

import dev.tapline.Targets;
import dev.tapline.memory.MemoryTarget;
import dev.tapline.spi.Target;
import java.util.List;

/** A table of the memory target. */
public final class MemoryDestination extends Destination {
    private final MemoryTarget target = Targets.memory();

    @Override
    Target target() {
        return target;
    }

    @Override
    List<Item> rows() {
        if (!target.streams().contains(Item.STREAM)) {
            return List.of();
        }
        return target.rows(Item.STREAM).stream()
                .map(row -> Item.of(column -> row.schema().indexOf(column) < 0 ? null : row.get(column)))
                .toList();
    }
}
