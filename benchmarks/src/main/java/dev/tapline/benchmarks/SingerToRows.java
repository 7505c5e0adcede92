package dev.tapline.benchmarks;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.tapline.singer.internal.Message;
import dev.tapline.singer.internal.SingerReader;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** Singer lines into typed rows, beside Jackson's tree of each line. */
final class SingerToRows {
    private SingerToRows() {}

    static Comparison comparison(Rig rig) {
        Path lines = rig.data().singer();
        return new Comparison(
                side("Singer lines to typed rows", rig, Typed.class, lines),
                side("Jackson readTree", rig, Trees.class, lines),
                Comparison.Metric.CPU,
                0.5);
    }

    private static Comparison.Side side(String name, Rig rig, Class<? extends Child.Job> job, Path lines) {
        return new Comparison.Side(name, check -> {
            Cost cost = rig.run(Libraries.JACKSON, job, lines, check);
            if (check) {
                rig.data().fingerprint().require(rig.printed().get(0));
            }
            return cost;
        });
    }

    static final class Typed implements Child.Job {
        @Override
        public void run(Path folder, List<String> arguments) throws IOException {
            boolean check = Boolean.parseBoolean(arguments.get(1));
            Fingerprint read = new Fingerprint();
            try (InputStream lines = Files.newInputStream(Path.of(arguments.get(0)))) {
                SingerReader reader = new SingerReader(lines, "input", bad -> {}, warning -> {});
                for (Optional<Message> next = reader.next(); next.isPresent(); next = reader.next()) {
                    if (next.get() instanceof Message.RecordMessage record && check) {
                        read.add(record.row()::get);
                    }
                }
            }
            System.out.println(read);
        }
    }

    static final class Trees implements Child.Job {
        @Override
        public void run(Path folder, List<String> arguments) throws IOException {
            boolean check = Boolean.parseBoolean(arguments.get(1));
            Fingerprint read = new Fingerprint();
            ObjectMapper mapper = new ObjectMapper();
            try (BufferedReader lines = Files.newBufferedReader(Path.of(arguments.get(0)))) {
                for (String line = lines.readLine(); line != null; line = lines.readLine()) {
                    JsonNode record = mapper.readTree(line).path("record");
                    if (record.isObject() && check) {
                        read.add(name -> record.path(name).asText(null));
                    }
                }
            }
            System.out.println(read);
        }
    }
}
