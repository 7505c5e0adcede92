package dev.tapline.cli.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tapline.data.TaplineException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Map;

/** All that a command may use of the process around it. */
public record Terminal(InputStream in, OutputStream out, StatusStream err, Map<String, String> environment) {
    /** Prints a result on stdout, and fails if nothing reads it. */
    void print(Object result) {
        try {
            out.write((result + "\n").getBytes(UTF_8));
            out.flush();
        } catch (IOException e) {
            throw new TaplineException("Cannot write to standard output: " + e.getMessage(), e);
        }
    }
}
