package dev.tapline.redshift.internal.copy;

import dev.tapline.data.BadRecord;
import dev.tapline.data.Batch;
import dev.tapline.data.Json;
import dev.tapline.data.TaplineException;
import dev.tapline.data.internal.ColumnVector;
import dev.tapline.data.internal.Columns;
import dev.tapline.jdbc.internal.write.Receipt;
import dev.tapline.jdbc.internal.write.Upsert;
import dev.tapline.jdbc.internal.write.columns.StagedColumn;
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
    private final Receipt.Trailer trailer;
    private final Attempt attempt;
    private final Consumer<BadRecord> rejects;
    private final CsvEncoder encoder;
    private final List<String> files = new ArrayList<>();
    private @Nullable Spool spool;
    private long rows;
    private boolean sparse;

    StagedWriter(
            Staging staging,
            FileOptions options,
            char delimiter,
            Receipt.Trailer trailer,
            Attempt attempt,
            List<StagedColumn> columns,
            Consumer<BadRecord> rejects) {
        this.staging = staging;
        this.options = options;
        this.format = new StagedFiles.Format(options.zstd(), delimiter);
        this.trailer = trailer;
        this.attempt = attempt;
        this.rejects = rejects;
        this.encoder = new CsvEncoder(columns, options, delimiter, Staging.nullMarker(attempt.run()));
    }

    @Override
    public void write(Batch batch) {
        encode(batch);
        try {
            if (!encoder.isEmpty()) {
                spool = spool == null ? new Spool(options) : spool;
                encoder.drainTo(spool.out());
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
        return new StagedFiles(files, format, encoder.nullSpellings(), new Receipt(trailer, encoder.needs(), sparse))
                .toJson();
    }

    @Override
    public void close() {
        if (spool != null) {
            spool.close();
            spool = null;
        }
    }

    private void encode(Batch batch) {
        Columns columns = Columns.of(batch);
        ColumnVector[] vectors = columns.vectors();
        for (int i = 0; i < columns.size(); i++) {
            boolean delete = trailer.upsert() && columns.isDelete(i);
            CsvEncoder.Refusal refusal = encoder.values(vectors, i, delete);
            if (refusal != null) {
                rejects.accept(batch.bad(columns.get(i), refusal.column(), refusal.reason()));
                continue;
            }
            if (attempt.version().isPresent()) {
                encoder.number(attempt.version().getAsLong());
            }
            if (trailer.tagged()) {
                encoder.word(batch.tags().get(i));
            }
            if (trailer.upsert()) {
                encoder.number(attempt.order());
                encoder.number(rows++);
                if (delete) {
                    encoder.word(Upsert.DELETE_MASK);
                }
                sparse |= delete || encoder.absences(vectors, i);
            }
            encoder.endRow();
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
