package dev.tapline.singer.internal;

import dev.tapline.data.DataException;
import dev.tapline.data.Json;
import dev.tapline.spi.Output;
import dev.tapline.spi.OutsideTap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * How the output of one of Tapline's taps shows that it is whole. Each SCHEMA message has the extra key {@code tapline},
 * which other targets ignore, and so has the last STATE. An instance follows one input.
 */
final class Framing {
    static final String KEY = "tapline";
    /** In a SCHEMA's member, says that {@code _sdc_deleted_at} is only there for other targets. */
    static final String DELETED_AT_ADDED = "deleted_at_added";
    /** In a RECORD's member, says that it is a delete. */
    static final String DELETE = "delete";

    private final Output out;
    private final Set<String> withRecords = new HashSet<>();
    private boolean awaitsEnd;
    private boolean sendsStates;
    // A STATE or an ACTIVATE_VERSION, with one of which a tap that sends them is expected to end.
    private boolean sendsControl;
    private boolean endsInControl;

    Framing(Output out) {
        this.out = out;
    }

    static Json ofSchema(OutsideTap.Notice notice) {
        return Json.object()
                .with("origin", notice.origin())
                .with("incremental", notice.incremental())
                .with("resumed", notice.resumed());
    }

    static Json ofLastState(Map<String, String> incomplete) {
        return Json.object().with("end", true).with("incomplete", incomplete);
    }

    void schema(String stream, Json.Obj message) {
        Json.Obj own = message.objectAt(KEY);
        awaitsEnd |= !own.members().isEmpty();
        endsInControl = false;
        out.notice(
                stream,
                new OutsideTap.Notice(
                        own.textAt("origin").orElse(""),
                        isSet(own, "incremental")
                                || !message.listAt("bookmark_properties").isEmpty(),
                        isSet(own, "resumed")));
    }

    void record(String stream) {
        endsInControl = false;
        withRecords.add(stream);
    }

    /** An activation without records may lead those that were cut off. A tap that sends states would send one after it. */
    void activation(String stream) {
        endsInControl = withRecords.contains(stream) || !sendsStates;
        sendsControl = true;
    }

    /** Takes a STATE's member {@link #KEY}. */
    void state(Json.Obj own) {
        if (!own.members().isEmpty()) {
            awaitsEnd &= !isSet(own, "end");
            Json.Obj incomplete = own.objectAt("incomplete");
            incomplete
                    .members()
                    .keySet()
                    .forEach(stream ->
                            out.incomplete(stream, incomplete.textAt(stream).orElse("")));
        }
        sendsStates = true;
        sendsControl = true;
        endsInControl = true;
    }

    void end(String source) {
        if (awaitsEnd) {
            throw new DataException("Cannot read " + source + " to its end: it was cut before the last message of the"
                    + " Tapline tap that wrote it. Was the tap killed? Run again.");
        } else if (sendsControl && !endsInControl) {
            out.mayBeCut();
        }
    }

    static boolean isSet(Json.Obj members, String flag) {
        return members.find(flag).equals(Optional.of(Json.of(true)));
    }
}
