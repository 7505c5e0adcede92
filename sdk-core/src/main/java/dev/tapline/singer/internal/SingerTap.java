package dev.tapline.singer.internal;

import dev.tapline.catalog.Catalog;
import dev.tapline.data.ConfigException;
import dev.tapline.singer.SingerOptions;
import dev.tapline.spi.Output;
import dev.tapline.spi.OutsideTap;
import dev.tapline.spi.Split;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * Reads Singer messages from a stream. Since a stream cannot be rewound, the tap serves one run. A run that ends early
 * interrupts the reading thread and closes the stream.
 */
public final class SingerTap implements OutsideTap {
    private final InputStream lines;
    private final SingerOptions options;
    private final AtomicBoolean used = new AtomicBoolean();

    /** Reads with the {@linkplain SingerOptions#defaults default options}. */
    public SingerTap(InputStream lines) {
        this(lines, SingerOptions.defaults());
    }

    private SingerTap(InputStream lines, SingerOptions options) {
        this.lines = lines;
        this.options = options;
    }

    /** Returns a tap that reads the same stream with these options. */
    public SingerTap withOptions(SingerOptions changed) {
        return new SingerTap(lines, changed);
    }

    /** Returns an empty catalog, since the streams are known only as they arrive. */
    @Override
    public Catalog discover() {
        return Catalog.of();
    }

    @Override
    public void read(Split split, Output out) {
        if (used.getAndSet(true)) {
            throw new ConfigException("This tap has read its input already. Make a new one for each run.");
        }
        out.onCancel(() -> {
            try {
                lines.close();
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        });
        MessagePump.run(lines, "the Singer input", options, split, out);
    }
}
