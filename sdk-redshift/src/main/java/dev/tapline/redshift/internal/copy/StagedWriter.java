package dev.tapline.redshift.internal.copy;

import dev.tapline.data.BadRecord;
import dev.tapline.data.Batch;
import dev.tapline.data.Json;
import dev.tapline.data.TaplineException;
import dev.tapline.jdbc.internal.write.BulkLoader;
import dev.tapline.jdbc.internal.write.PartEncoder;
import dev.tapline.redshift.internal.dialect.RedshiftExtras;
import dev.tapline.spi.Attempt;
import dev.tapline.spi.PartWriter;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Stages one part of a load as compressed CSV files on S3, each sent as soon as it is full. */
final class StagedWriter implements PartWriter {
    private final Staging staging;
    private final FileOptions options;
    private final StagedFiles.Format format;

    private final Attempt attempt;
    private final CsvEncoder csv;
    private final PartEncoder encoder;
    private final List<String> files = new ArrayList<>();
    private @Nullable Spool spool;

    StagedWriter(Staging staging, FileOptions options, BulkLoader.Part part, Consumer<BadRecord> rejects) {
        char delimiter = RedshiftExtras.of(part.options()).copy().delimiter();
        this.staging = staging;
        this.options = options;
        this.format = new StagedFiles.Format(options.zstd(), delimiter);
        this.attempt = part.attempt();
        this.csv = new CsvEncoder(part.columns(), delimiter, Staging.nullMarker(attempt.run()));
        this.encoder = new PartEncoder(part, csv, options.text(), rejects);
    }

    @Override
    public void write(Batch batch) {
        encoder.encode(batch);
        try {
            if (csv.size() > 0) {
                spool = spool == null ? new Spool(options) : spool;
                csv.drainTo(spool.out());
                if (spool.size() >= options.fileBytes()) {
                    upload(spool);
                }
            }
        } catch (IOException e) {
            throw cannotSpool(e);
        }
    }

    @Override
    public Json finish() {
        try {
            if (spool != null) {
                upload(spool);
            }
        } catch (IOException e) {
            throw cannotSpool(e);
        }
        return new StagedFiles(files, format, csv.nullSpellings(), encoder.receipt()).toJson();
    }

    @Override
    public void close() {
        if (spool != null) {
            spool.close();
            spool = null;
        }
    }

    private void upload(Spool full) throws IOException {
        Supplier<InputStream> content = full.finish();
        files.add(staging.put(
                attempt.run(),
                attempt.id() + "." + files.size() + (format.zstd() ? ".csv.zst" : ".csv.gz"),
                full.size(),
                content));
        close();
    }

    private static TaplineException cannotSpool(IOException e) {
        return new TaplineException("Cannot write a temporary file: " + e + ". Make room, or set temp_dir.", e);
    }
}
