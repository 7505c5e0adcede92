package dev.tapline.internal.engine.job;

import dev.tapline.data.ConfigException;
import dev.tapline.spi.Relay;
import java.io.IOException;
import java.io.ObjectOutputStream;
import java.io.OutputStream;
import java.io.Serializable;
import java.util.Optional;

/** Refuses, before anything is touched, a job for a cluster of which some part cannot leave this JVM. */
public final class Portability {
    private Portability() {}

    public static void check(Job job) {
        if (job.host().cluster().isEmpty()) {
            return;
        }
        String tap = "the tap " + job.tap().getClass().getSimpleName();
        String target = "the target " + job.target().getClass().getSimpleName();
        if (job.hasOutsideTap()) {
            throw refusal(tap + " passes on the output of one program, which cannot be divided");
        } else if (job.target() instanceof Relay) {
            throw refusal(target + " takes its rows in order through one pipe");
        }
        requirePortable(tap, job.tap().recipe());
        requirePortable(target, job.target().recipe());
        for (Job.Mapping mapping : job.mappings()) {
            String streams = mapping.stream() == null ? "every stream" : "stream " + mapping.stream();
            requirePortable("a transform of " + streams, Optional.of(mapping.transform()));
        }
    }

    /** Returns what keeps an object from being serialized, if anything. */
    public static Optional<String> obstacle(Serializable object) {
        try (ObjectOutputStream out = new ObjectOutputStream(OutputStream.nullOutputStream())) {
            out.writeObject(object);
            return Optional.empty();
        } catch (IOException e) {
            return Optional.of(String.valueOf(e.getMessage()));
        }
    }

    private static void requirePortable(String what, Optional<? extends Serializable> form) {
        Serializable portable = form.orElseThrow(() -> refusal(
                what + " works on objects of this JVM, such as a DataSource, a client or rows in memory, and has no"
                        + " recipe to build it in another"));
        obstacle(portable).ifPresent(type -> {
            throw refusal(what + " holds on to something that is not serializable: " + type);
        });
    }

    private static ConfigException refusal(String why) {
        return new ConfigException("Cannot run on a cluster: " + why + ". Change that, or leave out Sync.on(...).");
    }
}
