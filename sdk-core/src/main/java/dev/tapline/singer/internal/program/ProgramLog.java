package dev.tapline.singer.internal.program;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tapline.data.Json;
import dev.tapline.internal.text.Redaction;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Passes a program's standard error to slf4j without the secrets that it was given, and keeps the last lines. */
final class ProgramLog {
    private static final Logger LOG = LoggerFactory.getLogger(ProgramLog.class);
    private static final int TAIL_LINES = 10;
    private static final int LONGEST_READ = 20_000;
    private static final int LONGEST_SHOWN = 2_000;
    private static final Pattern SECRET_NAME =
            Pattern.compile("(?i)passw|passphrase|secret|token|credential|authorization|(api|access|private)[_-]?key");
    private static final Pattern PASSWORD_IN_URL = Pattern.compile("://[^:/@\\s]*:([^@\\s]{4,})@");
    private static final Pattern LEVEL = Pattern.compile("\\b(?:(CRITICAL|FATAL|ERROR|WARNING|WARN)|INFO|DEBUG)\\b");

    private final String name;
    private final List<String> secrets = new ArrayList<>();
    private final Deque<String> tail = new ArrayDeque<>();

    ProgramLog(Command command) {
        this.name = command.name();
        findSecrets(Json.of(List.of(command.options(), command.environment())), false);
    }

    static boolean namesSecret(String setting) {
        return SECRET_NAME.matcher(setting).find();
    }

    // Read by the character, since a progress bar can write without end and never break its line.
    void forward(InputStream stderr) {
        StringBuilder line = new StringBuilder();
        try (Reader text = new BufferedReader(new InputStreamReader(stderr, UTF_8))) {
            for (int c = text.read(); c >= 0; c = text.read()) {
                if (c == '\n' || c == '\r') {
                    log(line.toString());
                    line.setLength(0);
                } else if (line.length() < LONGEST_READ) {
                    line.append((char) c);
                }
            }
        } catch (IOException e) {
            LOG.debug("The log of {} ended early", name, e);
        }
        log(line.toString());
    }

    /** Returns the last lines, worded to follow a sentence, or an empty text. */
    synchronized String tail() {
        return tail.isEmpty() ? "" : ". Its log ends:\n  " + String.join("\n  ", tail);
    }

    private void log(String line) {
        if (line.isBlank()) {
            return;
        }
        String shown = Redaction.hide(line, secrets.stream());
        shown = shown.substring(0, Math.min(shown.length(), LONGEST_SHOWN));
        Matcher level = LEVEL.matcher(shown);
        if (level.find() && level.group(1) != null) {
            LOG.warn("{}: {}", name, shown);
        } else {
            LOG.info("{}: {}", name, shown);
        }
        keep(shown);
    }

    private synchronized void keep(String line) {
        tail.add(line);
        if (tail.size() > TAIL_LINES) {
            tail.remove();
        }
    }

    private void findSecrets(Json value, boolean secret) {
        if (value instanceof Json.Obj object) {
            object.members().forEach((key, member) -> findSecrets(member, secret || namesSecret(key)));
        } else if (value instanceof Json.Arr array) {
            array.items().forEach(item -> findSecrets(item, secret));
        } else if (secret && !(value instanceof Json.Bool || value instanceof Json.Null)) {
            (value instanceof Json.Str text ? text.value() : value.toString())
                    .lines()
                    .forEach(secrets::add);
        } else if (value instanceof Json.Str text) {
            PASSWORD_IN_URL.matcher(text.value()).results().forEach(url -> secrets.add(url.group(1)));
        }
    }
}
