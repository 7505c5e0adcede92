package dev.tapline.benchmarks;

import dev.tapline.Sync;
import dev.tapline.Taps;
import dev.tapline.Targets;
import dev.tapline.data.Column;
import dev.tapline.data.Type;
import dev.tapline.examples.Sandbox;
import dev.tapline.files.FilesConfig;
import dev.tapline.spi.Tap;
import dev.tapline.spi.Target;
import dev.tapline.td.TreasureDataConfig;
import dev.tapline.testkit.td.LocalTreasureData;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.zip.GZIPInputStream;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVRecord;
import org.msgpack.core.MessagePack;
import org.msgpack.core.MessagePacker;
import org.msgpack.core.MessageUnpacker;

/** A CSV file into Treasure Data, beside only parsing, packing and compressing the same rows. */
final class CsvToTreasureData {
    private CsvToTreasureData() {}

    static Comparison comparison(Rig rig) {
        Path csv = rig.data().csv(1);
        LocalTreasureData td = rig.sandbox().treasureData();
        return new Comparison(
                new Comparison.Side("CSV to Treasure Data", check -> {
                    Cost cost = rig.run(Libraries.TREASURE_DATA, WithTapline.class, csv);
                    if (check) {
                        Fingerprint loaded = new Fingerprint();
                        td.rows(Sandbox.TD_DATABASE, "events").forEach(row -> loaded.add(row::get));
                        rig.data().fingerprint().require(loaded);
                    }
                    td.reset();
                    return cost;
                }),
                new Comparison.Side("commons-csv, msgpack and gzip", check -> {
                    Cost cost = rig.run(Libraries.TREASURE_DATA, Bare.class, csv);
                    if (check) {
                        rig.data().fingerprint().require(unpacked(rig.out().resolve(Bare.FILE)));
                    }
                    return cost;
                }),
                Comparison.Metric.CPU,
                1);
    }

    private static Fingerprint unpacked(Path file) {
        Fingerprint fingerprint = new Fingerprint();
        try (MessageUnpacker in = MessagePack.newDefaultUnpacker(new GZIPInputStream(Files.newInputStream(file)))) {
            while (in.hasNext()) {
                Map<String, String> row = new HashMap<>();
                in.unpackValue()
                        .asMapValue()
                        .map()
                        .forEach((name, value) ->
                                row.put(name.toString(), value.isNilValue() ? null : value.toString()));
                fingerprint.add(row::get);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return fingerprint;
    }

    static final class WithTapline implements Child.Job {
        @Override
        public void run(Path folder, List<String> arguments) {
            try (Tap tap = Taps.files(FilesConfig.builder()
                            .table("events", Path.of(arguments.get(0)))
                            .build());
                    Target target =
                            Targets.treasureData(TreasureDataConfig.fromFile(folder.resolve("target-td.json")))) {
                Sync.from(tap).to(target).run();
            }
        }
    }

    static final class Bare implements Child.Job {
        static final String FILE = "events.msgpack.gz";

        @Override
        public void run(Path folder, List<String> arguments) throws IOException {
            List<Column> columns = SampleData.SCHEMA.columns();
            try (CSVParser parser =
                            CSVFormat.DEFAULT.parse(Files.newBufferedReader(Path.of(arguments.get(0), "0.csv")));
                    MessagePacker out = MessagePack.newDefaultPacker(
                            new FastestGzip(folder.resolve("out").resolve(FILE)))) {
                Iterator<CSVRecord> records = parser.iterator();
                records.next();
                while (records.hasNext()) {
                    CSVRecord record = records.next();
                    out.packMapHeader(columns.size());
                    for (int i = 0; i < columns.size(); i++) {
                        pack(
                                out.packString(columns.get(i).name()),
                                columns.get(i).type(),
                                record.get(i));
                    }
                }
            }
        }

        private static void pack(MessagePacker out, Type type, String cell) throws IOException {
            if (cell.isEmpty()) {
                out.packNil();
                return;
            }
            switch (type.kind()) {
                case INTEGER -> out.packLong(Long.parseLong(cell));
                case DOUBLE -> out.packDouble(Double.parseDouble(cell));
                case BOOLEAN -> out.packBoolean(Boolean.parseBoolean(cell));
                default -> out.packString(cell);
            }
        }
    }
}
