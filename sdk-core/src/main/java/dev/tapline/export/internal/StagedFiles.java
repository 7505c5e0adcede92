package dev.tapline.export.internal;

import dev.tapline.data.BadRecord;
import dev.tapline.data.Batch;
import dev.tapline.data.Json;
import dev.tapline.data.Schema;
import dev.tapline.data.TaplineException;
import dev.tapline.export.FileFormat;
import dev.tapline.spi.PartWriter;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.zip.GZIPOutputStream;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.output.CloseShieldOutputStream;
import org.apache.commons.io.output.CountingOutputStream;
import org.jspecify.annotations.Nullable;

/** Stages one writer's rows as files of bounded size. No rows make no file. */
final class StagedFiles implements PartWriter {
    private static final int BUFFER_BYTES = 1 << 15;

    private record OpenFile(
            WritableStore.Draft draft,
            CountingOutputStream stored,
            OutputStream bytes,
            OutputFormat.BatchWriter rows) {}

    /**
     * Where and how the files are written.
     *
     * @param name what each file's name starts with
     * @param fileBytes the size past which a new file is begun
     */
    record Plan(WritableStore store, String folder, String name, FileFormat format, long fileBytes) {}

    private final Plan plan;
    private final OutputFormat format;
    private final Consumer<BadRecord> rejects;
    private final List<Receipt.Staged> files = new ArrayList<>();
    private String partition = "";
    private boolean usual = true;
    private @Nullable OpenFile open;

    StagedFiles(Plan plan, Consumer<BadRecord> rejects) {
        this.plan = plan;
        this.format = OutputFormats.of(plan.format());
        this.rejects = rejects;
    }

    /** Returns the rows that the format can hold, and rejects the others. */
    Batch writable(Batch batch) {
        return format.writable(batch, rejects);
    }

    /** Ends the open file. The next ones are for these folders below the stream's. */
    void moveOnTo(String nextPartition) {
        try {
            end();
        } catch (IOException e) {
            throw failure(e);
        }
        partition = nextPartition;
    }

    @Override
    public void write(Batch batch) {
        try {
            Batch writable = writable(batch);
            if (!writable.rows().isEmpty()) {
                if (open != null && !open.rows().takes(writable)) {
                    end();
                }
                open = open == null ? begin(batch.schema()) : open;
                open.rows().write(writable);
            }
            if (open != null && open.stored().getByteCount() >= plan.fileBytes()) {
                end();
            }
        } catch (IOException e) {
            throw failure(e);
        }
    }

    @Override
    public Json finish() {
        moveOnTo("");
        return new Receipt(files, Instant.now(), true, usual).toJson();
    }

    @Override
    public void close() {
        if (open != null) {
            open.rows().close();
            IOUtils.closeQuietly(open.bytes(), open.draft());
            open = null;
        }
    }

    private OpenFile begin(Schema schema) throws IOException {
        boolean gzip = plan.format().compression() == FileFormat.Compression.GZIP && !format.compressesItself();
        String name = plan.name() + "-" + files.size() + "." + format.name() + (gzip ? ".gz" : "");
        WritableStore.Draft draft = plan.store().create(plan.folder() + "/" + name);
        files.add(new Receipt.Staged(name, partition));
        try {
            CountingOutputStream stored = new CountingOutputStream(CloseShieldOutputStream.wrap(draft.out()));

            OutputStream bytes =
                    new BufferedOutputStream(gzip ? new GZIPOutputStream(stored, BUFFER_BYTES) : stored, BUFFER_BYTES);
            return new OpenFile(draft, stored, bytes, format.open(bytes, schema, plan.format()));
        } catch (IOException e) {
            IOUtils.closeQuietly(draft);
            throw e;
        }
    }

    private void end() throws IOException {
        OpenFile file = open;
        if (file != null) {
            file.rows().finish();
            usual &= file.rows().isUsual();
            file.bytes().close();
            file.draft().finish();
            close();
        }
    }

    private TaplineException failure(IOException cause) {
        return new TaplineException(
                "Cannot stage a file in " + plan.store().describe(plan.folder()) + ": " + cause, cause);
    }
}
