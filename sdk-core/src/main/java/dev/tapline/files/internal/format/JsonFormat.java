package dev.tapline.files.internal.format;

import java.io.IOException;
import java.util.List;
import java.util.regex.Pattern;

/** JSON Lines, and the other forms that {@link JsonFile} reads. */
record JsonFormat() implements InputFormat.Text {
    private static final Pattern START = Pattern.compile("\\s*(\\[\\s*)?\\{\\s*\"");

    @Override
    public String title() {
        return "JSON Lines";
    }

    @Override
    public List<String> names() {
        return List.of("jsonl", "ndjson", "json");
    }

    @Override
    public boolean recognizes(String head) {
        return START.matcher(head).lookingAt();
    }

    @Override
    public RecordFile open(String name, TextWindow text, ReadOptions options) throws IOException {
        return new JsonFile(name, text, options.naming());
    }
}
